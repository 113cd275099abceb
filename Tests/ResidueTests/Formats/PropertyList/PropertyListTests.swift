import CPlist
import Foundation
import ResidueFormats
import ResidueModel
import Testing

@Suite struct PropertyListTests {
  private func document(_ random: inout SeededRandom, depth: Int = 0) -> Any {
    switch depth == 0 ? 6 : random.int(0..<(depth < 4 ? 7 : 5)) {
    case 0: random.int(-70000..<5_000_000_000)
    case 1: random.text(random.int(0..<30), from: "ab <&>\"'ä€😀")
    case 2: Data(random.bytes(random.int(0..<90)))
    case 3: random.int(0..<2) == 0
    case 4: Double(random.int(0..<999)) + 0.25
    case 5: (0..<random.int(0..<20)).map { _ in document(&random, depth: depth + 2) }
    default:
      Dictionary(
        uniqueKeysWithValues: (0..<random.int(1..<6)).map { ("k\($0)", document(&random, depth: depth + 1)) })
    }
  }

  /// Has libplist read `binary` and write it out as XML.
  private func throughLibplist(_ binary: Bytes) -> Bytes {
    var node: plist_t?
    plist_from_bin(binary.map { CChar(bitPattern: $0) }, UInt32(binary.count), &node)
    defer { plist_free(node) }
    var xml: UnsafeMutablePointer<CChar>?
    var length: UInt32 = 0
    plist_to_xml(node, &xml, &length)
    defer { free(xml) }
    return Bytes(UnsafeRawBufferPointer(start: xml, count: Int(length)))
  }

  @Test(arguments: 0..<40) func agreesWithLibplist(seed: Int) throws {
    var random = SeededRandom(UInt64(seed))
    let binary = try binaryPlist(document(&random))
    let ours = try PropertyList.parse(binary)
    #expect(ours.members?.isEmpty == false)
    #expect(try ours == PropertyList.parse(throughLibplist(binary)))
  }

  @Test func keepsTextAfterNul() throws {
    #expect(try PropertyList.parse(binaryPlist(["a": "x\0y"]))["a"]?.string == "x\0y")
  }

  @Test func readsUTF16XML() throws {
    let text = try xmlPlist(["a": "ä"]).string
    let bytes = Bytes(try #require(text.data(using: .utf16)))
    #expect(PropertyList.isPropertyList(bytes))
    #expect(try PropertyList.parse(bytes)["a"]?.string == "ä")
  }

  @Test(arguments: [binaryPlist, xmlPlist] as [@Sendable (Any) throws -> Bytes])
  func salvagesWhatComesBeforeTheCut(write: @Sendable (Any) throws -> Bytes) throws {
    let whole = try write([["password": "first"], String(repeating: "x", count: 900)] as [Any])
    let (value, damage) = PropertyList.salvage(whole.slice(upTo: whole.count - 300))
    #expect(damage != nil)
    #expect(value[0]?["password"]?.string == "first")
  }

  @Test func sharedReferencesDoNotMultiply() throws {
    let levels: [UInt8] = (1...60).flatMap { [0xA2, $0, $0] }
    let offsets: [UInt8] = (0...60).map { 8 + $0 * 3 }
    var trailer = [UInt8](repeating: 0, count: 32)
    trailer[6] = 1
    trailer[7] = 1
    trailer[15] = 61
    trailer[31] = 189
    var value = try PropertyList.parse(Bytes(Array("bplist00".utf8) + levels + [9] + offsets + trailer))
    while let first = value[0] { value = first }
    #expect(value == .bool(true))
  }

  @Test func refusesEndlessNesting() {
    let deep = Bytes(utf8: "<plist>" + String(repeating: "<array>", count: 5000))
    #expect(PropertyList.salvage(deep).damage?.description == "past the limit on nesting depth")
  }

  @Test func resolvesKeyedArchives() throws {
    let plist = try PropertyList.parse(keyedArchive(["user": ["names": ["a", "b"]]]))
    #expect(KeyedArchive.resolve(plist)?["user"]?["names"] == .list([.text("a"), .text("b")]))
  }

  @Test func survivesDamage() throws {
    var random = SeededRandom(3)
    for write in [binaryPlist, xmlPlist] {
      try expectSurvivesDamage("plist", sample: write(document(&random)))
    }
    try expectSurvivesDamage("plist", sample: keyedArchive(["user": ["names": ["a", "b"]]]))
  }
}
