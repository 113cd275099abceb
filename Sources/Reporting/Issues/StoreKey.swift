import ResidueModel

/// Equal for the findings in one store of one app: a database, a cookie jar, a cache, or a folder of like files.
struct StoreKey: Hashable {
  private let app: String?
  private let carver: String?
  private let place: String

  init(_ finding: Finding) {
    app = finding.app
    let isBundled = isBundlePath(finding.path)
    if !isBundled, let sdk = finding.sdkOfFile {
      (carver, place) = (nil, sdk)
      return
    }
    carver = isBundled ? nil : finding.carver
    let path = PlaceTemplate.of(path: PlaceTemplate.unmasked(finding.path), app: app)
    let traits = StoreKind(id: finding.carver).traits
    if isBundled || finding.outsideContainer == true || (app != nil && traits.contains(.isOnePerApp)) {
      place = ""
    } else if traits.contains(.isOneFile) {
      place = path
    } else {
      let folders = path.split(separator: "/").dropLast()
      place = (app == nil ? folders : Self.writer(of: folders)).joined(separator: "/")
    }
  }

  /// One for each finding. It is worked out once for all those of a file.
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

  /// A framework takes one folder in Documents, tmp or one of Library's, and lays out the rest as it likes.
  private static func writer(of folders: ArraySlice<Substring>) -> ArraySlice<Substring> {
    let own = folders.first == "Library" ? 2 : 1
    return folders.prefix(own + (folders.dropFirst(own).first == "{app}" ? 2 : 1))
  }
}

extension Finding {
  /// Its SDK, unless that only wrote a record in one of the app's own stores.
  var sdkOfFile: String? { sdk == nil || SDK.owning(path) == nil ? nil : sdk }
}
