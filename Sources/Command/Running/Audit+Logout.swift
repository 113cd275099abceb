import ResidueKit

extension Audit {
  /// Scans the signed-out copy for the user's values, which it first collects from the signed-in copy.
  func scan(_ signedOut: String, forSurvivorsOf signedIn: String) throws -> Report {
    let exports = invocation.values(.keychain)
    guard exports.count == 0 || exports.count == 2 || exports.count == 3 && invocation.has(.fresh) else {
      throw CommandError(
        "give --keychain twice: first the export from before the logout, then the export from after it; with "
          + "--fresh, you may add the fresh install's export as a third")
    }
    func values(
      of path: String, keychains: ArraySlice<String> = [], adding start: ReferenceValues = .init(),
      except own: Set<Int> = []
    ) throws -> ReferenceValues {
      try settings.withScan(of: path) { scan in
        var scan = scan
        var known = start
        scan.options.keychains = Array(keychains)
        scan.options.freshHashes = own
        scan.addKnownValues(from: ReferenceValues())
        try scan.addValues(to: &known)
        return known
      }
    }
    let fresh =
      try invocation.value(.fresh).map { try values(of: $0, keychains: exports.dropFirst(2)) }
      ?? ReferenceValues()
    let before = try values(
      of: signedIn, keychains: exports.prefix(1), adding: settings.known, except: fresh.allHashes)
    return try settings.withScan(of: signedOut) { scan in
      var scan = scan
      scan.options.keychains = Array(exports.dropFirst().prefix(1))
      let names = before.evidenceNames.last.map { [signedIn: $0.wrappedValue] } ?? [:]
      scan.options.command = invocation.words(scanning: signedOut, names: names)
      scan.limit(toSurvivorsOf: before, except: fresh)
      return try scan.run()
    }
  }
}
