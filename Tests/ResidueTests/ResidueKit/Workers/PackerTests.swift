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

  /// Synthesized code calls another overload for each scalar, so a generic struct would not test them.
  private struct Scalars: Codable, Equatable {
    var double: Double?
    var float: Float?
    var int8: Int8?
    var int16: Int16?
    var int32: Int32?
    var int64: Int64?
    var uint: UInt?
    var uint8: UInt8?
    var uint16: UInt16?
    var uint32: UInt32?
    var uint64: UInt64?
    var plain: Double = -.infinity
    var small: UInt8 = 1
    var list: [Float?] = [nil, 0.5, nil]
    var map: [UInt16: Int8] = [1: -1, 256: 0]
  }

  @Test func everyScalarComesBackWhetherOrNotItIsNil() throws {
    let full = Scalars(
      double: .pi, float: .leastNonzeroMagnitude, int8: .min, int16: .min, int32: .min, int64: .min,
      uint: .max, uint8: .max, uint16: .max, uint32: .max, uint64: .max)
    let samples = [Scalars(), full, Scalars(float: 1, uint8: 0)]
    let packed = try Packer.bytes(of: samples)
    #expect(try Unpacker.value([Scalars].self, in: packed) == samples)
    for length in 0..<packed.count {
      #expect(throws: (any Error).self) { try Unpacker.value([Scalars].self, in: packed.slice(upTo: length)) }
    }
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
