/// A format that was decoded on the way to a value.
package struct Decoding: Hashable, Codable, Sendable {
  /// As an occurrence's trail has it.
  package let format: String
  /// How many steps of the key path lead to what was decoded.
  package let keysAbove: Int
  /// Set for a document that is torn, or too large to hold.
  package let isInParts: Bool

  package init(_ format: String, keysAbove: Int = 0, isInParts: Bool = false) {
    (self.format, self.keysAbove, self.isInParts) = (format, keysAbove, isInParts)
  }
}
