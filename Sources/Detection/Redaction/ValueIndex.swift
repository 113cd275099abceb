import ResidueModel

/// Finds any of very many values in short texts. Its cost does not grow with how many of them start alike.
struct ValueIndex {
  private let values: Set<Bytes>
  private let gramSize: Int
  /// The lengths of the values that start with each few bytes.
  private var lengths: [UInt64: Set<Int>] = [:]
  /// A bit for each such start, which spares most positions a look into the dictionary.
  private var filter: [Bool] = Array(repeating: false, count: 1 << 16)

  /// Values shorter than `shortest` are left out.
  init(_ values: some Sequence<Bytes>, shortest: Int) {
    self.values = Set(values.lazy.filter { $0.count >= shortest })
    gramSize = min(shortest, 8)
    for value in self.values {
      let gram = gram(of: value, at: 0)
      lengths[gram, default: []].insert(value.count)
      filter[Self.slot(of: gram)] = true
    }
  }

  var isEmpty: Bool { values.isEmpty }

  func ranges(in text: Bytes) -> [Range<Int>] {
    guard !isEmpty, text.count >= gramSize else { return [] }
    var found: [Range<Int>] = []
    for start in 0...text.count - gramSize {
      guard case let gram = gram(of: text, at: start), filter[Self.slot(of: gram)] else { continue }
      for length in lengths[gram] ?? [] where length <= text.count - start {
        if values.contains(text.slice(start..<start + length)) { found.append(start..<start + length) }
      }
    }
    return found
  }

  private func gram(of text: Bytes, at start: Int) -> UInt64 {
    (start..<start + gramSize).reduce(0) { $0 << 8 | UInt64(text[$1]) }
  }

  private static func slot(of gram: UInt64) -> Int { Int((gram &* 0x9E37_79B9_7F4A_7C15) >> 48) }
}
