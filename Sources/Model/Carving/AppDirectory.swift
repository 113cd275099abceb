/// Lookup tables of the apps in the evidence. Carvers of iOS's shared stores, such as the unified log, use
/// them to find the app that a record belongs to.
package struct AppDirectory: Sendable {
  package var ids: Set<String> = []
  /// Bundle ids by bundle folder. The keys are `UUID/Bank.app`, and also `Bank.app` if that name is unique.
  package var idsByBundle: [Bytes: String] = [:]
  /// Bundle ids by their SHA-1, in upper-case hex.
  package var idsByHash: [Bytes: String] = [:]
  /// Bundle ids by the UUID of the app's executable.
  package var idsByExecutable: [Bytes: String] = [:]

  package init() {}

  /// Returns the id of the app whose bundle contains the executable at `path`. If `UUID/Bank.app` is unknown,
  /// tries `Bank.app` alone, because a reinstall changes the UUID.
  package func app(withExecutable path: Bytes) -> String? {
    let steps = path.parts(separatedBy: "/")
    guard let bundle = steps.dropLast().lastIndex(where: { $0.hasSuffix(".app") }), bundle > 0 else {
      return nil
    }
    let isInstalled = LocationTemplate.isUUID(steps[bundle - 1])
    return idsByBundle[Bytes(joining: [steps[bundle - 1], "/", steps[bundle]])]
      ?? (isInstalled ? idsByBundle[steps[bundle]] : nil)
  }

  /// Returns `text` as a string if it has the format of a bundle id, and nil otherwise.
  package static func bundleID(_ text: Bytes?) -> String? {
    guard let text, text.count <= 255, text.first?.isAlphanumeric == true, text.holds("."),
      text.allSatisfy({ $0.isAlphanumeric || $0.is(".") || $0.is("-") })
    else { return nil }
    return text.string
  }
}
