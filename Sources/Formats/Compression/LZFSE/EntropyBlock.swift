import ResidueModel

/// An entropy-coded LZFSE block. It stores all of its literal bytes first. Each match after them says how
/// many literals to output, and then how much earlier output to repeat.
struct EntropyBlock {
  /// The header fields for one of the block's two payloads: the literals or the matches.
  private struct Section {
    var count: Int = 0
    var size: Int = 0
    var padding: Int = 0
    var states: [Int] = []

    func bits(from reader: inout ByteReader) throws(FormatError) -> BackwardBits {
      try BackwardBits(reader.take(size, for: "LZFSE payload"), padding: padding)
    }
  }

  private struct Tables {
    let literalCounts: EntropyTable
    let matchLengths: EntropyTable
    let distances: EntropyTable
    let literals: EntropyTable

    init(nextFrequency: () throws(FormatError) -> Int) throws(FormatError) {
      literalCounts = try EntropyTable(.literalCounts, nextFrequency: nextFrequency)
      matchLengths = try EntropyTable(.matchLengths, nextFrequency: nextFrequency)
      distances = try EntropyTable(.distances, nextFrequency: nextFrequency)
      literals = try EntropyTable(.literals, nextFrequency: nextFrequency)
    }
  }

  private static let maxMatches: Int = 10_000
  private static let maxLiterals: Int = 40_000

  private var literals: Section = .init()
  private var matches: Section = .init()
  private let tables: Tables

  /// Reads the rest of a `bvx1` header.
  init(plainHeader reader: inout ByteReader) throws(FormatError) {
    func short() throws(FormatError) -> Int { Int(try reader.littleEndian(UInt16.self, for: "LZFSE header")) }
    func long() throws(FormatError) -> Int { Int(try reader.littleEndian(Int32.self, for: "LZFSE header")) }

    _ = try long()  // The size of both payloads together.
    literals.count = try long()
    matches.count = try long()
    literals.size = try long()
    matches.size = try long()
    literals.padding = try -long()
    literals.states = try [short(), short(), short(), short()]
    matches.padding = try -long()
    matches.states = try [short(), short(), short()]
    tables = try Tables(nextFrequency: short)
    _ = try short()  // Alignment.
  }

  /// Reads the rest of a `bvx2` header.
  init(packedHeader reader: inout ByteReader) throws(FormatError) {
    var fields = ForwardBits(bytes: try reader.take(24, for: "LZFSE header"))
    literals.count = fields.take(20)
    literals.size = fields.take(20)
    matches.count = fields.take(20)
    literals.padding = 7 - fields.take(4) & 7
    literals.states = (0..<4).map { _ in fields.take(10) }
    matches.size = fields.take(20)
    matches.padding = 7 - fields.take(4) & 7
    let headerSize = fields.take(32)
    matches.states = (0..<3).map { _ in fields.take(10) }
    var frequencies = ForwardBits(bytes: try reader.take(headerSize - 32, for: "LZFSE frequencies"))
    tables = try Tables { frequencies.takeFrequency() }
  }

  func expand(_ reader: inout ByteReader, into window: MatchWindow) throws(FormatError) {
    guard (0...Self.maxLiterals).contains(literals.count), (0...Self.maxMatches).contains(matches.count)
    else { throw .invalid("LZFSE header", offset: reader.offset) }
    var pending = ByteReader(try decodeLiterals(&reader))
    var input = try matches.bits(from: &reader)
    var countState = matches.states[0]
    var lengthState = matches.states[1]
    var distanceState = matches.states[2]
    var distance = 0
    for _ in 0..<matches.count {
      let count = try tables.literalCounts.decode(&countState, from: &input)
      let length = try tables.matchLengths.decode(&lengthState, from: &input)
      let newDistance = try tables.distances.decode(&distanceState, from: &input)
      if newDistance != 0 { distance = newDistance }
      // No encoder writes an empty match. Rejecting them stops a crafted block from using time without
      // producing output that counts towards the size limit.
      guard count + length > 0 else { throw .invalid("LZFSE match", offset: reader.offset) }
      if count > 0 { try window.append(pending.take(count, for: "LZFSE literals")) }
      try window.copy(length, from: distance)
    }
    // The number of literals is padded to a multiple of four, so up to three may be left over.
    guard pending.remaining < 4 else { throw .invalid("LZFSE literals", offset: reader.offset) }
  }

  /// Decodes the block's literals. Four decoder states take turns reading from one bit stream.
  private func decodeLiterals(_ reader: inout ByteReader) throws(FormatError) -> Bytes {
    var input = try literals.bits(from: &reader)
    var states = literals.states
    var decoded = [UInt8](repeating: 0, count: literals.count)
    for index in 0..<literals.count {
      decoded[index] = UInt8(try tables.literals.decode(&states[index & 3], from: &input))
    }
    return Bytes(decoded)
  }
}

/// Reads a header's bits, least significant first. Bits past the end read as zero.
private struct ForwardBits {
  let bytes: Bytes
  var position: Int = 0

  mutating func take(_ count: Int) -> Int {
    var value = 0
    for shift in 0..<count where position < bytes.count * 8 {
      value |= Int(bytes[position >> 3] >> (position & 7) & 1) << shift
      position += 1
    }
    return value
  }

  /// Reads a variable-length symbol frequency. Each leading 1 bit selects a larger range of values.
  mutating func takeFrequency() -> Int {
    if take(1) == 0 { return take(1) }
    if take(1) == 0 { return 2 + take(1) }
    if take(1) == 0 { return 4 + take(2) }
    return take(1) == 0 ? 8 + take(4) : 24 + take(10)
  }
}
