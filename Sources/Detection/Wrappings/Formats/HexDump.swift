import ResidueFormats
import ResidueModel

/// Rows of hex that each start with their offset, as `hexdump -C`, `xxd`, OpenSSL and debuggers print them.
struct HexDump: Wrapping {
  private static let offset: String = #"\b(?:0x)?[0-9a-f]{3,15}[08](?:: {1,2}|  | - )(?=[0-9a-f]{2})"#
  private static let widths: ClosedRange<Int> = 8...64

  /// The pattern allows up to 200 bytes before each row's offset, since a log may add its own prefix.
  let recognitions: [Recognition] = [
    .pattern(
      ValuePattern(
        trigger: .layouts(["hh0__hh", "hh0___hh"]),
        #"(?i)\#(offset)[^\n]*+(?:\n[^\n]{0,200}?\#(offset)[^\n]*+)++"#))
  ]

  func open(_ input: WrappingInput, visit: (Layer) -> Void) -> WrappingOutcome? {
    let rows = input.bytes.parts(separatedBy: "\n").compactMap(Self.row)
    guard rows.count > 1, case let width = Int(clamping: rows[1].offset &- rows[0].offset),
      Self.widths.contains(width)
    else { return nil }
    let bytes = Bytes(joining: rows.map { Self.bytes(in: $0.rest, upTo: width) })
    visit(Layer(.hex, .value(.data(bytes)), [.guess, .nameless], cost: input.bytes.count))
    return .inPart
  }

  /// Finds the first word in `line` that is an offset followed by hex. Returns the offset and the text after
  /// it.
  private static func row(of line: Bytes) -> (offset: UInt64, rest: Bytes)? {
    for word in line.split(whereSeparator: { !$0.isAlphanumeric }) {
      let digits = line.slice(word.indices).slice(from: word.starts(with: "0x".utf8) ? 2 : 0)
      guard digits.count >= 4, let offset = UInt64(digits.string, radix: 16), offset.isMultiple(of: 8),
        let gap = ([":  ", ": ", "  ", " - "] as [Bytes]).first(where: { line.has($0, at: word.endIndex) }),
        case let rest = line.slice(from: word.endIndex + gap.count),
        rest.count >= 2, rest[0].isHexDigit, rest[1].isHexDigit
      else { continue }
      return (offset, rest)
    }
    return nil
  }

  /// Decodes up to `width` bytes from a row. Three spaces end the hex, since a short last row is padded with
  /// spaces up to its ASCII column.
  private static func bytes(in row: Bytes, upTo width: Int) -> Bytes {
    let hex = row.slice(upTo: row.find("   ") ?? row.count).prefix {
      $0.isHexDigit || $0.is(" ") || $0.is("-")
    }
    let digits = row.slice(hex.indices).keeping(\.isHexDigit).slice(upTo: width * 2)
    return Hex.decode(digits.slice(upTo: digits.count / 2 * 2)) ?? Bytes()
  }
}
