import ResidueModel

/// Indexes the wrappings by their ``Recognition``s, so that one or two lookups rule them all out for most
/// values.
final class WrappingTable: Sendable {
  /// A set of indices into ``wrappings``, stored as bits and iterated in ascending order.
  struct Candidates: Sequence, IteratorProtocol {
    fileprivate var bits: UInt64 = 0

    var isEmpty: Bool { bits == 0 }

    mutating func next() -> Int? {
      guard bits != 0 else { return nil }
      defer { bits &= bits - 1 }
      return bits.trailingZeroBitCount
    }

    fileprivate mutating func insert(_ position: Int) { bits |= 1 << position }
  }

  struct Signature {
    let bytes: Bytes
    let position: Int
    let reach: Recognition.Reach
  }

  static let builtIn: WrappingTable = .init(builtInWrappings)

  let wrappings: [any Wrapping]
  let guesses: Candidates
  let patterns: [(position: Int, valuePattern: ValuePattern)]
  /// The signatures that are searched for inside other data. Signatures under four bytes would slow `matcher`
  /// down, so they are found by their first byte instead.
  private let embedded:
    (long: [Signature], matcher: LiteralMatcher, short: [(first: UInt8, all: [Signature])])

  private let signaturesByFirstByte: [[Signature]]
  private let headers: [(position: Int, test: @Sendable (Bytes) -> Bool)]
  private let documentsByFirstByte: [Candidates]
  private let documentsByTraits: [Candidates]
  private let passages: [(position: Int, traits: TextTraits, shortest: Int)]
  private let trees: [(position: Int, test: @Sendable (Value) -> Bool)]

  private init(_ wrappings: [any Wrapping]) {
    precondition(wrappings.count <= UInt64.bitWidth)
    let recognitions = wrappings.enumerated().flatMap { position, wrapping in
      wrapping.recognitions.map { (position, $0) }
    }
    let signatures = recognitions.flatMap { position, recognition -> [Signature] in
      guard case .signature(let starts, let reach) = recognition else { return [] }
      return starts.map { Signature(bytes: $0, position: position, reach: reach) }
    }
    let byFirstByte = Dictionary(grouping: signatures) { $0.bytes[0] }
    self.wrappings = wrappings
    signaturesByFirstByte = (0...UInt8.max).map {
      byFirstByte[$0, default: []].filter { $0.reach != .onlyInsideData }
    }
    let long = signatures.filter { $0.reach != .start && $0.bytes.count >= 4 }
    let short = Dictionary(grouping: signatures.filter { $0.reach != .start && $0.bytes.count < 4 }) {
      $0.bytes[0]
    }
    embedded = (long, LiteralMatcher(long.map(\.bytes)), short.sorted { $0.key < $1.key }.map { ($0, $1) })
    guesses = Self.candidates(recognitions.compactMap { if case .guess = $1 { $0 } else { nil } })
    headers = recognitions.compactMap { if case .header(let test) = $1 { ($0, test) } else { nil } }
    patterns = recognitions.compactMap { if case .pattern(let pattern) = $1 { ($0, pattern) } else { nil } }
    trees = recognitions.compactMap { if case .tree(let test) = $1 { ($0, test) } else { nil } }
    passages = recognitions.compactMap {
      if case .passage(let traits, let shortest) = $1 { ($0, traits, shortest) } else { nil }
    }
    let documents: [(position: Int, firsts: Bytes, traits: TextTraits)] = recognitions.compactMap {
      if case .document(let firsts, let traits) = $1 { ($0, firsts, traits) } else { nil }
    }
    documentsByFirstByte = (0...UInt8.max).map { byte in
      Self.candidates(documents.lazy.filter { $0.firsts.isEmpty || $0.firsts.contains(byte) }.map(\.position))
    }
    documentsByTraits = (0...UInt8.max).map { bits in
      Self.candidates(
        documents.lazy.filter { TextTraits(rawValue: bits).has(anyOf: $0.traits) }.map(\.position))
    }
  }

  private static func candidates(_ positions: some Sequence<Int>) -> Candidates {
    positions.reduce(into: Candidates()) { $0.insert($1) }
  }

  /// Returns the wrappings whose signature or header test matches the start of `bytes`.
  func matchingSignature(_ bytes: Bytes) -> Candidates {
    var found = Candidates()
    guard let first = bytes.first else { return found }
    for signature in signaturesByFirstByte[Int(first)] where bytes.hasPrefix(signature.bytes) {
      found.insert(signature.position)
    }
    for header in headers where header.test(bytes) { found.insert(header.position) }
    return found
  }

  /// Calls `visit` for each signature found at any offset of `bytes`. The offsets for one wrapping come in
  /// ascending order.
  func forEachEmbedded(in bytes: Bytes, isMedia: Bool, _ visit: (_ start: Int, _ wrapping: Int) -> Void) {
    for (first, signatures) in embedded.short {
      guard !isMedia || signatures.contains(where: { $0.reach == .insideDataAndMedia }) else { continue }
      var next = 0
      while let start = bytes.find(byte: first, from: next) {
        next = start + 1
        if let signature = signatures.first(where: { bytes.has($0.bytes, at: start) }) {
          visit(start, signature.position)
        }
      }
    }
    guard !isMedia else { return }
    for (index, range) in embedded.matcher.matches(in: bytes).sorted(by: {
      $0.range.lowerBound < $1.range.lowerBound
    })
    where bytes.has(embedded.long[index].bytes, at: range.lowerBound) {
      visit(range.lowerBound, embedded.long[index].position)
    }
  }

  /// Returns the wrappings that may decode a whole text whose first non-space character is `first`.
  func documents(startingWith first: UInt8, _ traits: TextTraits) -> Candidates {
    Candidates(bits: documentsByFirstByte[Int(first)].bits & documentsByTraits[Int(traits.rawValue)].bits)
  }

  func passages(inTextOf size: Int, _ traits: TextTraits) -> Candidates {
    var found = Candidates()
    for passage in passages where size >= passage.shortest && traits.has(anyOf: passage.traits) {
      found.insert(passage.position)
    }
    return found
  }

  func trees(for value: Value) -> Candidates {
    var found = Candidates()
    for tree in trees where tree.test(value) { found.insert(tree.position) }
    return found
  }

  /// Returns the wrappings that may be able to stream a large file that starts with `head`.
  func streaming(_ head: Bytes) -> Candidates {
    let first = head.first { !$0.isSpace } ?? 0
    let all = Candidates(
      bits: matchingSignature(head).bits | documentsByFirstByte[Int(first)].bits | guesses.bits)
    return Self.candidates(all.filter { wrappings[$0].streams })
  }

  /// Returns whether a file that starts with `head` is in a format that can only be decoded in memory.
  func needsLoading(_ head: Bytes) -> Bool { wrappings.contains { !$0.streams && $0.isCertain(of: head) } }
}

extension TextTraits {
  /// Returns whether any of the `wanted` traits is present, or true if `wanted` is empty.
  fileprivate func has(anyOf wanted: TextTraits) -> Bool { wanted.isEmpty || !isDisjoint(with: wanted) }
}
