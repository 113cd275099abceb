/// One layer of encoding that was decoded to reach a value, such as base64 or JSON.
package struct DecodedLayer: Hashable, Codable, Sendable {
  /// The format's name, as it appears in ``Occurrence/trail``.
  package let format: String
  /// The number of keys and indices that lead to the encoded data. It is 2 for base64 under `user › avatar`.
  package let keysAbove: Int
  /// Whether the layer is a document that was parsed in pieces, because it is damaged or too large.
  package let isInParts: Bool

  package init(_ format: String, keysAbove: Int = 0, isInParts: Bool = false) {
    self.format = format
    self.keysAbove = keysAbove
    self.isInParts = isInParts
  }
}
