import ResidueFormats
import ResidueModel

/// Finds the hashes of found values in paths and keys. Apps often name files after a hash, and the hash of a
/// short value can be reversed by guessing.
final class HashedValues {
  /// The fewest hex digits of a hash that are recognised. Apps truncate hashes, but fewer digits could match
  /// by chance.
  private static let shortestDigits: Int = 16
  /// The lengths of the values that are hashed. A longer value cannot be guessed from its hash.
  private static let lengths: ClosedRange<Int> = 4...64

  private let values: [Bytes]
  /// The first eight bytes of every value's hash, for each hash function. They are computed on first use.
  private var starts: [HashFunction: HashSet] = [:]

  init(_ values: [Bytes]) { self.values = values }

  func ranges(in text: Bytes) -> [Range<Int>] {
    guard !values.isEmpty else { return [] }
    var found: [Range<Int>] = []
    for run in text.split(whereSeparator: { !$0.isHexDigit }) where run.count >= Self.shortestDigits {
      // Truncated hashes are looked for only with MD5, SHA-1 and SHA-256.
      for (function, digits) in Self.functions
      where run.count >= digits || [.md5, .sha1, .sha256].contains(function) {
        let known = starts(of: function)
        var window: UInt64 = 0
        for index in run.indices {
          window = window << 4 | UInt64(run[index].hexValue ?? 0)
          let start = index + 1 - Self.shortestDigits
          if start >= run.startIndex, known.contains(window) {
            found.append(start..<min(start + digits, run.endIndex))
          }
        }
      }
    }
    return found
  }

  /// Returns whether the raw bytes in `digest` are the hash of one of the values.
  func holds(_ digest: Bytes) -> Bool {
    guard !values.isEmpty,
      let function = Self.functions.first(where: { $0.digits == digest.count * 2 })?.function
    else {
      return false
    }
    return starts(of: function).contains(Self.start(of: digest))
  }

  private static let functions: [(function: HashFunction, digits: Int)] = HashFunction.allCases.map {
    ($0, $0.hash("").count * 2)
  }

  private func starts(of function: HashFunction) -> HashSet {
    if let known = starts[function] { return known }
    var made = HashSet()
    for value in values where Self.lengths.contains(value.count) {
      made.insert(Self.start(of: function.hash(value)))
    }
    starts[function] = made
    return made
  }

  private static func start(of digest: Bytes) -> UInt64 {
    digest.prefix(8).reduce(0) { $0 << 8 | UInt64($1) }
  }
}
