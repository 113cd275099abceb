import ResidueModel

/// The start of a plain Realm file, which says where its current version begins.
package struct RealmHeader {
  static let size: Int = 24
  private static let footerCookie: UInt64 = 0x3034_1252_37E5_26C8

  package let format: Int
  private let topSlot: UInt64

  /// Nil unless `head` starts a plain Realm.
  package init?(_ head: Bytes) {
    guard head.has("T-DB", at: 16), head.count >= Self.size else { return nil }
    // A commit writes the spare slot and then flips this bit.
    let slot = Int(head[23] & 1)
    guard let top = try? head.littleEndian(UInt64.self, at: slot * 8, for: "header"),
      top == .max || top >> 48 == 0  // Text that happens to hold the signature has no such offset.
    else { return nil }
    format = Int(head[20 + slot])
    topSlot = top
  }

  /// Where the top node lies; zero in a Realm that was never written to.
  func topOffset(in source: any ByteSource) throws(FormatError) -> Int {
    guard topSlot == .max else { return Int(topSlot) }
    // A compacted copy is written in one stream, so the offset is known only at its end.
    var footer = ByteReader(try source.read(at: source.size - 16, count: 16, for: "Realm footer"))
    let top = try footer.littleEndian(Int64.self, for: "Realm footer")
    guard try footer.littleEndian(UInt64.self, for: "Realm footer") == Self.footerCookie else {
      throw .invalid("Realm footer", offset: source.size - 16)
    }
    return Int(top)
  }
}
