/// The apps in the evidence, for the stores that iOS shares among them and that name an app in each record.
package struct AppDirectory: Sendable {
  package var ids: Set<String> = []
  /// By the bundle's folder, as `Bank.app` where only one has that name, and as `UUID/Bank.app`.
  package var idsByBundle: [Bytes: String] = [:]
  /// By the SHA-1 of the id, in upper-case hex.
  package var idsByHash: [Bytes: String] = [:]
  /// By the UUID of the app's executable.
  package var idsByExecutable: [Bytes: String] = [:]

  package init() {}

  /// The app whose bundle holds the executable at `path`. Installing it again changes the folder above the bundle.
  package func app(withExecutable path: Bytes) -> String? {
    let steps = path.parts(separatedBy: "/")
    guard let bundle = steps.dropLast().lastIndex(where: { $0.hasSuffix(".app") }), bundle > 0 else {
      return nil
    }
    let isInstalled = PlaceTemplate.isUUID(steps[bundle - 1])
    return idsByBundle[Bytes(joining: [steps[bundle - 1], "/", steps[bundle]])]
      ?? (isInstalled ? idsByBundle[steps[bundle]] : nil)
  }

  /// Nil unless `text` is written as a bundle id is.
  package static func bundleID(_ text: Bytes?) -> String? {
    guard let text, text.count <= 255, text.first?.isAlphanumeric == true, text.holds("."),
      text.allSatisfy({ $0.isAlphanumeric || $0.is(".") || $0.is("-") })
    else { return nil }
    return text.string
  }
}
