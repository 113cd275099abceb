import ResidueEvidence

/// The part of the evidence that `--app` asks for.
struct Selection: Sendable {
  /// Nil when everything is.
  let containers: Set<Int>?
  let groupsLeftOut: [String]
  /// The containers that nothing names, and that may be the selected apps' all the same.
  let nameless: Set<Int>

  init(_ apps: [String], in evidence: Evidence) throws(UsageError) {
    guard !apps.isEmpty else {
      (containers, groupsLeftOut, nameless) = (nil, [], [])
      return
    }
    do { (containers, groupsLeftOut) = try evidence.select(apps: apps) as (Set<Int>, [String]) } catch {
      throw UsageError(error.description)
    }
    nameless = Set(evidence.containers.indices.filter { !evidence.containers[$0].isIdentified }).subtracting(
      containers ?? [])
  }

  func includes(_ container: Int?) -> Bool { containers.map { container.map($0.contains) ?? false } ?? true }

  /// For a folder that is not included. Only a canary could tie what it holds to the selected apps.
  func mayHoldCanaries(_ folder: EvidenceFolder) -> Bool {
    folder.container.map(nameless.contains) ?? Self.isDeviceWideStore(folder.path)
  }

  static func isDeviceWideStore(_ path: String) -> Bool {
    let path = Bytes(utf8: path)
    return (["Keyboard", "com.apple.Pasteboard", "com.apple.UIKit.pboard"] as [Bytes]).contains {
      path.find($0) != nil
    }
  }

  /// A gap outside any container counts if the selected apps' data could lie behind it.
  func includes(gapAt path: String, in container: Int?) -> Bool {
    guard container == nil, containers != nil else { return includes(container) }
    let above = ["Containers", "containers", "Application", "AppGroup", "PluginKitPlugin", "mobile", "var"]
    return path == "." || Self.isDeviceWideStore(path)
      || path.split(separator: "/").suffix(2).contains { above.contains(String($0)) }
  }
}
