import ResidueModel

/// Finds which of several short character layouts occur in a text. In a layout, `9` stands for any digit, so
/// `999-99` occurs in `id 123-45`.
///
/// This is the shift-and algorithm. Each position in a layout is one bit, and a single shift advances all
/// layouts by one byte of text.
final class LayoutMatcher: Sendable {
  private typealias Bits = SIMD4<UInt64>

  /// For each byte value, the bits of the layout positions that accept the byte.
  private let positions: [Bits]
  private let starts: Bits
  private let ends: [Bits]
  private let allEnds: Bits

  /// Compiles the layouts, whose syntax is described at ``ValuePattern/Trigger/layouts(_:)``. Their total
  /// length must not exceed about 200 bytes.
  init(_ layouts: [Bytes]) {
    var positions = [Bits](repeating: .zero, count: 256)
    var starts: Bits = .zero
    var ends: [Bits] = []
    var lane = 0
    var bit = 0
    for layout in layouts {
      if bit + layout.count > UInt64.bitWidth {
        lane += 1
        bit = 0
      }
      starts[lane] |= 1 << bit
      for symbol in layout {
        for byte in Self.bytes(for: symbol) ?? Bytes([symbol]) { positions[Int(byte)][lane] |= 1 << bit }
        bit += 1
      }
      ends.append(.zero)
      ends[ends.count - 1][lane] = 1 << (bit - 1)
    }
    self.positions = positions
    self.starts = starts
    self.ends = ends
    allEnds = ends.reduce(.zero, |)
  }

  /// Returns the indices of the layouts that occur in `text`.
  func matches(in text: Bytes) -> [Int] {
    var state: Bits = .zero
    var seen: Bits = .zero
    positions.withUnsafeBufferPointer { [starts] positions in
      text.withBuffer { text in
        for byte in text {
          state = ((state &+ state) | starts) & positions[Int(byte)]
          seen |= state
        }
      }
    }
    return seen & allEnds == .zero ? [] : ends.indices.filter { seen & ends[$0] != .zero }
  }

  private static func bytes(for symbol: UInt8) -> Bytes? {
    switch symbol {
    case "9": "0123456789"
    case "h": "0123456789abcdefABCDEF"
    case "A": "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
    case "X": "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789 "
    case "#": "0123456789 -(),"
    case "_": " -:"
    default: nil
    }
  }
}
