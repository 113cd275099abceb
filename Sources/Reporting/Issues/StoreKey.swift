import ResidueModel

/// A key that is equal for all findings in one store of one app, such as a database, a cookie jar, a cache or
/// a folder of similar files. Findings with the same key form one issue.
struct StoreKey: Hashable {
  private let app: String?
  private let carver: String?
  /// The store's path or folder, with ids replaced by `*`, or its SDK. Empty if the app has only one store of
  /// this kind, and for a finding in the app's bundle or outside its container.
  private let name: String

  init(_ finding: Finding) {
    app = finding.app
    let isBundled = isBundlePath(finding.path)
    if !isBundled, let sdk = finding.sdkOfFile {
      carver = nil
      name = sdk
      return
    }
    carver = isBundled ? nil : finding.carver
    let path = LocationTemplate.of(path: LocationTemplate.replacingMasksWithIDs(finding.path), app: app)
    let traits = StoreKind(id: finding.carver).traits
    if isBundled || finding.outsideContainer == true || (app != nil && traits.contains(.isOnePerApp)) {
      name = ""
    } else if traits.contains(.isOneFile) {
      name = path
    } else {
      let folders = path.split(separator: "/").dropLast()
      name = (app == nil ? folders : Self.topFolder(of: folders)).joined(separator: "/")
    }
  }

  /// Returns the key of each finding. Keys are cached by file, because replacing the ids in a path is slow.
  static func all(of findings: [Finding]) -> [StoreKey] {
    var known: [[String?]: StoreKey] = [:]
    return findings.map { finding in
      let facts = [
        finding.app, finding.path, finding.carver, finding.sdk, finding.outsideContainer?.description,
      ]
      if let key = known[facts] { return key }
      let key = StoreKey(finding)
      known[facts] = key
      return key
    }
  }

  /// Returns the folder that a framework probably took for itself, so that everything below it is one store.
  /// For example, `Library/Caches/Sync/2/parts` gives `Library/Caches/Sync`, and `tmp/up/1` gives `tmp/up`.
  private static func topFolder(of folders: ArraySlice<Substring>) -> ArraySlice<Substring> {
    let own = folders.first == "Library" ? 2 : 1
    return folders.prefix(own + (folders.dropFirst(own).first == "{app}" ? 2 : 1))
  }
}

extension Finding {
  /// The SDK that owns the finding's file. Nil if there is none, or if the SDK only wrote a record in one of
  /// the app's own stores.
  var sdkOfFile: String? { sdk == nil || SDK.owning(path) == nil ? nil : sdk }
}
