import ResidueModel

/// The header of an unencrypted Realm file, which gives the file format and the root of the current version.
package struct RealmHeader {
  static let size: Int = 24
  private static let footerCookie: UInt64 = 0x3034_1252_37E5_26C8

  package let format: Int
  private let topSlot: UInt64

  /// Returns nil unless `head` is the start of an unencrypted Realm file.
  package init?(_ head: Bytes) {
    guard head.has("T-DB", at: 16), head.count >= Self.size else { return nil }
    // The header has two slots for the root's offset. A commit writes the unused one, then flips this bit.
    let slot = Int(head[23] & 1)
    guard let top = try? head.littleEndian(UInt64.self, at: slot * 8, for: "header"),
      // Rejects text that happens to contain `T-DB`, since its first bytes give an implausibly large offset.
      top == .max || top >> 48 == 0
    else { return nil }
    format = Int(head[20 + slot])
    topSlot = top
  }

  /// Returns the offset of the root node, or zero for a Realm that was never written to.
  func topOffset(in source: any ByteSource) throws(FormatError) -> Int {
    guard topSlot == .max else { return Int(topSlot) }
    // A compacted copy is written as a stream, so its root offset is stored in a footer.
    var footer = ByteReader(try source.read(at: source.size - 16, count: 16, for: "Realm footer"))
    let top = try footer.littleEndian(Int64.self, for: "Realm footer")
    guard try footer.littleEndian(UInt64.self, for: "Realm footer") == Self.footerCookie else {
      throw .invalid("Realm footer", offset: source.size - 16)
    }
    return Int(top)
  }
}
