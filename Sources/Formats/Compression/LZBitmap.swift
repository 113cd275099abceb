import ResidueModel

/// Decompresses Apple's LZBITMAP, which iOS 27 uses for its unified log. For every eight bytes of output, a
/// bitmap says which bytes are literals and which repeat earlier output.
/// Format: https://github.com/eafer/libzbitmap; for the log's flags, mandiant/macos-UnifiedLogs#147
struct LZBitmap {
  private typealias Pattern = (bitmap: UInt8, distanceWidth: Int)

  private static let part: StaticString = "LZBITMAP chunk"
  private static let sizesLength: Int = 6
  private static let tableLength: Int = 17
  private static let largestChunk: Int = 0x8000
  /// A token of 3 or more selects a bitmap and a distance width from the chunk's table. A token of 0 to 2 is
  /// itself the distance's width in bytes, and uses the next bitmap in `bitmaps`.
  private static let firstTableToken: Int = 3
  private static let runToken: Int = 15

  private var literals: ByteReader
  private var distances: ByteReader
  private var bitmaps: ByteReader
  private var tokens: ArraySlice<Int>
  private let table: Bytes
  private let hasRuns: Bool

  static func expand(_ input: Bytes, limit: Int) -> Expansion {
    var output: [UInt8] = []
    var offset = 4
    var ending = Expansion.Ending.damaged
    do {
      let hasRuns = try input.littleEndian(UInt8.self, at: 3, for: part) & 4 == 0
      while case let size = try number(at: offset + 3, in: input), size > 0, output.count <= limit {
        guard size <= largestChunk else { throw FormatError.invalid(part, offset: offset) }
        let chunk = try input.slice(at: offset, count: number(at: offset, in: input), for: part)
        if chunk.count == size + sizesLength {
          output += chunk.slice(from: sizesLength)
        } else {
          var decoder = try LZBitmap(chunk, hasRuns: hasRuns)
          try decoder.append(to: &output, upTo: output.count + size)
        }
        offset += chunk.count
      }
      offset += sizesLength
      ending = output.count > limit ? .pastLimit : .complete
    } catch {}
    return Expansion(bytes: Bytes(output), consumed: offset, ending: ending)
  }

  private static func number(at offset: Int, in bytes: Bytes) throws(FormatError) -> Int {
    try bytes.slice(at: offset, count: 3, for: part).littleEndianNumber
  }

  private init(_ chunk: Bytes, hasRuns: Bool) throws(FormatError) {
    self.hasRuns = hasRuns
    literals = try ByteReader(chunk, at: 15, for: Self.part)
    distances = try ByteReader(chunk, at: Self.number(at: 6, in: chunk), for: Self.part)
    bitmaps = try ByteReader(chunk, at: Self.number(at: 9, in: chunk), for: Self.part)
    tokens =
      chunk.slice(from: try Self.number(at: 12, in: chunk)).flatMap { [Int($0 & 15), Int($0 >> 4)] }[...]
    table = try chunk.slice(at: chunk.count - Self.tableLength, count: Self.tableLength, for: Self.part)
  }

  private mutating func append(to output: inout [UInt8], upTo end: Int) throws(FormatError) {
    var distance = 8
    while output.count < end {
      let token = try nextToken()
      for _ in 0..<(hasRuns && end - output.count > 8 ? try repetitions() : 1) where output.count < end {
        let (bitmap, width) = try pattern(of: token)
        if width > 0 { distance = try distances.take(width, for: Self.part).littleEndianNumber }
        for bit in 0..<min(8, end - output.count) {
          if bitmap >> bit & 1 == 1 {
            output.append(try literals.byte(for: Self.part))
          } else {
            guard distance > 0, distance <= output.count else {
              throw .invalid(Self.part, offset: literals.offset)
            }
            output.append(output[output.count - distance])
          }
        }
      }
    }
  }

  private mutating func nextToken() throws(FormatError) -> Int {
    guard let token = tokens.popFirst() else { throw .truncated(Self.part, offset: literals.offset) }
    return token
  }

  private mutating func repetitions() throws(FormatError) -> Int {
    guard tokens.first == Self.runToken else { return 1 }
    var count = 4
    var last = try nextToken()
    while last == Self.runToken {
      last = try nextToken()
      count += last
    }
    return count
  }

  /// Returns the bitmap and distance width for a token. Each table entry has ten bits: eight for the bitmap,
  /// and two for the width.
  private mutating func pattern(of token: Int) throws(FormatError) -> Pattern {
    guard token >= Self.firstTableToken else { return (try bitmaps.byte(for: Self.part), token) }
    let bit = (token - Self.firstTableToken) * 10
    let entry = try table.littleEndian(UInt16.self, at: bit / 8, for: Self.part) >> (bit % 8)
    return (UInt8(entry & 0xFF), Int(entry >> 8 & 3))
  }
}
