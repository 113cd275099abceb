import ResidueFormats
import ResidueModel

/// A value or file that looks encrypted. Most such values are only digests or ids, and the only way to be
/// sure is to find a key that decrypts them.
package struct Ciphertext: Codable, Sendable {
  /// The evidence that a value is encrypted, from the strongest to the weakest.
  package enum Sign: Int, Codable, Sendable {
    /// The value starts with an encryption library's signature, such as OpenSSL's `Salted__`.
    case signature
    /// The value's field or file has a name such as `encryptedNote`.
    case name
    /// The value only looks random.
    case randomness
  }

  package enum State: Codable, Sendable {
    /// The value is waiting for the key search.
    case queued
    /// The entry is a placeholder for the values that were left out because enough of their column is already
    /// queued.
    case representedByOthers
    /// The entry is a placeholder for the values that were left out because the queue's limit on values or
    /// bytes was reached.
    case overLimit
    /// The value was decrypted with a key that the key search found.
    case opened
  }

  /// The size of an empty CryptoKit sealed box: a 12-byte nonce and a 16-byte tag.
  private static let emptyBoxSize: Int = 28

  /// The ciphertext. Nil for a whole file, which can be read again, and for an entry that is not queued.
  package var bytes: Bytes?
  package let size: Int
  /// The names that lead to the value, such as its table and column: `["notes", "payload"]`. Empty for a
  /// whole file.
  package let names: [String]
  package let keyPath: [LocationStep]
  package let sign: Sign
  package var state: State = .queued
  /// An id that the values in one column share if they are also in the same ``pool``. So a column's 32-byte
  /// values, which may be digests, are counted apart from its longer ones.
  package private(set) var column: String = ""

  /// Describes an encrypted value, or a whole file if `names` is empty. `head` holds at least the first
  /// bytes.
  package init(
    size: Int, head: Bytes = Bytes(), names: [String] = [], keyPath: [LocationStep] = [],
    state: State = .queued,
    fileName: @autoclosure () -> String = ""
  ) {
    self.size = size
    self.names = names
    self.keyPath = keyPath
    self.state = state
    let isNamed = Lexicon.split(names.last ?? fileName()).has(.worthEncrypting)
    sign = !Decryptors.recognizedBySignature(head).isEmpty ? .signature : isNamed ? .name : .randomness
    column = pool + LocationTemplate.of(names.joined(separator: "/"))
  }

  /// Whether the value is no longer than an empty sealed box, as a binary UUID is. The only real ciphertext
  /// that short is a single AES block.
  package var hasSizeOfID: Bool { size <= Self.emptyBoxSize }

  /// Whether the value has no signature and has the size of a digest, an id or a key, like most random bytes
  /// on a phone.
  package var mayBeDigest: Bool { sign != .signature && (hasSizeOfID || size == 32 || size == 64) }

  /// The name of the quota that the value counts against. Each ``Sign`` has one pool for possible digests and
  /// one for other values, so that digests cannot crowd out real ciphertexts.
  fileprivate var pool: String { "\(sign.rawValue)\(mayBeDigest ? "d" : "c")" }
}

/// Collects a bounded sample of one file's ciphertexts for the key search, and records what was left out.
///
/// A column is usually encrypted with one key, so its first rows are enough. Given 1,000 digests in the
/// column `hash` and one sealed box in `payload`, ``entries`` has eight of the digests, one entry that
/// represents the other digests, and the box.
package struct CiphertextQueue {
  private struct ColumnUsage {
    var sizes: [Int] = []
    var bytes: Int = 0
  }

  // The most rows that are queued from one column. After `ofAnySize` rows, only values of a new size are
  // accepted. `docs/limits.md` states this limit and the next two.
  private static let mostRows: (ofAnySize: Int, inAll: Int) = (8, 32)
  private static let mostInPool: (digests: Int, others: Int) = (512, 4096)
  private static let mostBytes: (inColumn: Int, inPool: Int) = (2 << 20, 32 << 20)
  /// The size up to which a value is exempt from the limits on bytes, so that large values cannot crowd out
  /// small ones.
  package static let smallSize: Int = 16 << 10

  package private(set) var entries: [Ciphertext] = []
  private var columns: [String: ColumnUsage] = [:]
  private var pools: [String: (count: Int, bytes: Int)] = [:]
  private var recorded: [Ciphertext.State: Set<String>] = [:]

  /// Queues a ciphertext if the limits allow, and otherwise records that it was left out. `bytes` is nil for
  /// a whole file.
  mutating func offer(_ ciphertext: Ciphertext, bytes: Bytes?) {
    let usage = columns[ciphertext.column] ?? ColumnUsage()
    let pool = pools[ciphertext.pool] ?? (0, 0)
    let weight = ciphertext.size > Self.smallSize ? ciphertext.size : 0
    let mostRows = usage.sizes.contains(ciphertext.size) ? Self.mostRows.ofAnySize : Self.mostRows.inAll
    guard usage.sizes.count < mostRows, weight == 0 || usage.bytes < Self.mostBytes.inColumn else {
      return recordWithoutBytes(ciphertext, as: .representedByOthers)
    }
    guard pool.count < (ciphertext.mayBeDigest ? Self.mostInPool.digests : Self.mostInPool.others),
      weight == 0 || pool.bytes < Self.mostBytes.inPool
    else { return recordWithoutBytes(ciphertext, as: .overLimit) }
    columns[ciphertext.column] = ColumnUsage(
      sizes: usage.sizes + [ciphertext.size], bytes: usage.bytes + weight)
    pools[ciphertext.pool] = (pool.count + 1, pool.bytes + weight)
    entries.append(ciphertext)
    entries[entries.count - 1].bytes = bytes?.detached
  }

  /// Adds an entry that has `state` and no bytes. Only the first such entry is kept for each column, or for
  /// each pool if the state is `overLimit`.
  mutating func recordWithoutBytes(_ ciphertext: Ciphertext, as state: Ciphertext.State) {
    let name =
      state == .overLimit ? "\(ciphertext.pool)\(ciphertext.hasSizeOfID)" : ciphertext.column
    guard recorded[state, default: []].insert(name).inserted else { return }
    entries.append(ciphertext)
    entries[entries.count - 1].state = state
  }
}
