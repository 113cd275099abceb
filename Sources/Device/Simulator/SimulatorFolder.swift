import ResidueFormats
import ResidueModel
import ResiduePlatform

/// A Simulator's data folder on disk. It is used to find containers while the Simulator is shut down, when
/// simctl refuses to answer.
struct SimulatorFolder {
  private static let metadataName: Bytes = ".com.apple.mobile_container_manager.metadata.plist"

  let path: String

  /// Returns the containers in a subfolder of `Containers`, such as `Data/Application`, with the id of each
  /// one's app or group.
  func containers(in subfolder: String) -> [(id: String, path: String)] {
    let top = "\(path)/Containers/\(subfolder)"
    guard let folder = try? OpenFolder(path: top) else { return [] }
    return ((try? folder.entries()) ?? []).compactMap { name, _ in
      let metadata = try? folder.folder(name).file(Self.metadataName).readAll()
      return metadata.flatMap { PropertyList.salvage($0).value["MCMMetadataIdentifier"]?.string }.map {
        ($0, "\(top)/\(name.string)")
      }
    }
  }

  /// Returns the path of the app's bundle, or nil if the app is not installed.
  func bundle(of app: String) -> String? {
    func children(of path: String) -> [String] {
      ((try? OpenFolder(path: path).entries()) ?? []).map { "\(path)/\($0.name.string)" }
    }
    return children(of: path + "/Containers/Bundle/Application").flatMap(children).first { bundle in
      let info = try? OpenFolder(path: bundle).file("Info.plist").readAll()
      return info.flatMap { PropertyList.salvage($0).value["CFBundleIdentifier"]?.string } == app
    }
  }

  /// Returns the app's containers of one kind (`app`, `data` or `groups`), or nil if the app is not
  /// installed.
  func containers(_ kind: String, of app: String) -> [(id: String, path: String)]? {
    guard let bundle = bundle(of: app) else { return nil }
    guard kind == "groups" else {
      return kind == "app" ? [(app, bundle)] : containers(in: "Data/Application").filter { $0.id == app }
    }
    // If the app's entitlements cannot be read, every group that is not Apple's is assumed to be the app's.
    let entitled = (try? OpenFolder(path: bundle)).flatMap(Self.entitlements)?.appGroups
    return containers(in: "Shared/AppGroup").filter {
      entitled?.contains($0.id) ?? !$0.id.contains("com.apple.")
    }
  }

  static func entitlements(of bundle: OpenFolder) -> Entitlements? {
    let info = (try? bundle.file("Info.plist").readAll()).map { PropertyList.salvage($0).value }
    return info?["CFBundleExecutable"]?.bytes.flatMap { try? Entitlements(executable: bundle.file($0)) }
  }
}
