import ResidueModel

/// Finds the terms that a name ends with. Terms are grouped by their last two bytes, so few need comparing.
///
/// With the terms `word`, `password` and `token`, the name `userpassword` gives `word` and `password`.
struct SuffixIndex<Meaning: Sendable>: Sendable {
  private var buckets: [[(term: Bytes, meaning: Meaning)]] = Array(repeating: [], count: 1024)

  /// Adds a term, which must not be empty, with the value to report when a name ends with it.
  mutating func add(_ term: Bytes, _ meaning: Meaning) {
    buckets[Self.bucket(of: term)].append((term, meaning))
  }

  /// Calls `body` for each term that `name` ends with, in the order of adding. One-byte terms come last.
  @inline(__always)
  func forEach(of name: Bytes, _ body: (_ length: Int, Meaning) -> Void) {
    for start in stride(from: max(name.count - 2, 0), to: name.count, by: 1) {
      let ending = name.slice(from: start)
      buckets[Self.bucket(of: ending)].withUnsafeBufferPointer { entries in
        for index in entries.indices
        where min(entries[index].term.count, 2) == ending.count && name.hasSuffix(entries[index].term) {
          body(entries[index].term.count, entries[index].meaning)
        }
      }
    }
  }

  private static func bucket(of text: Bytes) -> Int {
    Int(text[text.count - 1] & 31) << 5 | (text.count > 1 ? Int(text[text.count - 2] & 31) : 0)
  }
}
