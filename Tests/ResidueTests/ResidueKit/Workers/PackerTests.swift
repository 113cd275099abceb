import Testing

@testable import ResidueKit

struct PackerTests {
  private enum Shape: Codable, Equatable {
    case none
    case some([Shape], Range<Int>)
  }

  private struct Sample: Codable, Equatable {
    var number: Int?
    var flag: Bool?
    var text: String?
    var bytes: Bytes?
    var lists: [[String]]
    var gaps: [Gap]
    var shape: Shape
  }

  @Test func whatIsPackedComesBackAndACutMessageThrows() throws {
    let gaps = [Gap(app: nil, path: "a", reason: ""), Gap(app: "b", path: "🔑", reason: "c")]
    let samples = [
      Sample(lists: [], gaps: [], shape: .none),
      Sample(
        number: .min, flag: false, text: "", bytes: "\0", lists: [[], ["a", ""], []], gaps: gaps,
        shape: .some([.none, .some([], 0..<0)], -1..<9)),
    ]
    let packed = try Packer.bytes(of: samples)
    #expect(try Unpacker.value([Sample].self, in: packed) == samples)
    for length in 0..<packed.count {
      #expect(throws: (any Error).self) { try Unpacker.value([Sample].self, in: packed.slice(upTo: length)) }
    }
  }
}
