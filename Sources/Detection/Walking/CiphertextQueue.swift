import ResidueFormats
import ResidueModel

/// A value or a file that looks encrypted. Most are only digests or ids, and nothing but a key can tell.
package struct Ciphertext: Codable, Sendable {
  /// What suggests that it is encrypted, apart from its random bytes. The strongest sign comes first.
  package enum Sign: Int, Codable, Sendable {
    /// It starts as a library's ciphertext does, such as OpenSSL's `Salted__`.
    case signature
    /// Its key or its file has a name such as `encryptedNote`.
    case name
    case randomness
  }

  package enum State: Codable, Sendable {
    /// It waits for the key search.
    case queued
    /// It stands for the rows that were left out because their column already has its share of the queue.
    case representedByOthers
    /// It stands for whatever was left out because it was too large or the queue was full.
    case overLimit
    /// A key that the search found has opened it.
    case opened
  }

  /// A CryptoKit box with no content has this many bytes.
  private static let emptyBoxSize: Int = 28

  /// Nil for a whole file, which can be read again, and for anything that is not queued.
  package var bytes: Bytes?
  package let size: Int
  /// The record and the keys that lead to it, such as `["notes", "payload"]`. A whole file has none.
  package let names: [String]
  package let keyPath: [Step]
  package let sign: Sign
  package var state: State = .queued
  /// Equal for the like values of one column. Its digests count as a column of their own.
  package private(set) var column: String = ""

  /// Describes a whole file unless `names` are given. `head` is its first bytes, or all of them.
  package init(
    size: Int, head: Bytes = Bytes(), names: [String] = [], keyPath: [Step] = [], state: State = .queued,
    fileName: @autoclosure () -> String = ""
  ) {
    self.size = size
    self.names = names
    self.keyPath = keyPath
    self.state = state
    let isNamed = Lexicon.split(names.last ?? fileName()).has(.worthEncrypting)
    sign = !Locks.signed(head).isEmpty ? .signature : isNamed ? .name : .randomness
    column = pool + PlaceTemplate.of(names.joined(separator: "/"))
  }

  /// Whether it is as short as a UUID. Of the ciphertexts, only a single block of AES is.
  package var hasSizeOfID: Bool { size <= Self.emptyBoxSize }

  /// Whether it has the size of a digest, an id or a key, as most random bytes on a phone do.
  package var mayBeDigest: Bool { sign != .signature && (hasSizeOfID || size == 32 || size == 64) }

  /// Values of different pools never compete for room. Each sign has one pool for digests, and one for the rest.
  fileprivate var pool: String { "\(sign.rawValue)\(mayBeDigest ? "d" : "c")" }
}

/// Collects a bounded sample of one file's ciphertexts for the key search, with a trace of what it leaves out.
///
/// A column usually has one key, so its first rows stand for it. Given 1,000 digests in `hash` and one sealed box in
/// `payload`, ``entries`` has eight of the digests, one entry that represents the other digests, and the box.
package struct CiphertextQueue {
  private struct Share {
    var sizes: [Int] = []
    var bytes: Int = 0
  }

  // `docs/encryption.md` states these limits.
  /// Past the first number, a column takes only values of a size that it does not have yet.
  private static let mostRows: (ofAnySize: Int, inAll: Int) = (8, 32)
  private static let mostInPool: (digests: Int, others: Int) = (512, 4096)
  private static let mostBytes: (inColumn: Int, inPool: Int) = (2 << 20, 32 << 20)
  /// A value of up to this size never counts against a limit on bytes, so that large ones cannot crowd it out.
  package static let smallSize: Int = 16 << 10

  package private(set) var entries: [Ciphertext] = []
  private var columns: [String: Share] = [:]
  private var pools: [String: (count: Int, bytes: Int)] = [:]
  private var traced: [Ciphertext.State: Set<String>] = [:]

  /// `bytes` is nil for a whole file.
  mutating func offer(_ ciphertext: Ciphertext, bytes: Bytes?) {
    let (share, pool) = (columns[ciphertext.column] ?? Share(), pools[ciphertext.pool] ?? (0, 0))
    let weight = ciphertext.size > Self.smallSize ? ciphertext.size : 0
    let mostRows = share.sizes.contains(ciphertext.size) ? Self.mostRows.ofAnySize : Self.mostRows.inAll
    guard share.sizes.count < mostRows, weight == 0 || share.bytes < Self.mostBytes.inColumn else {
      return recordWithoutBytes(ciphertext, as: .representedByOthers)
    }
    guard pool.count < (ciphertext.mayBeDigest ? Self.mostInPool.digests : Self.mostInPool.others),
      weight == 0 || pool.bytes < Self.mostBytes.inPool
    else { return recordWithoutBytes(ciphertext, as: .overLimit) }
    columns[ciphertext.column] = Share(sizes: share.sizes + [ciphertext.size], bytes: share.bytes + weight)
    pools[ciphertext.pool] = (pool.count + 1, pool.bytes + weight)
    entries.append(ciphertext)
    entries[entries.count - 1].bytes = bytes?.detached
  }

  /// Keeps one entry without bytes for each column, or for each pool that is full.
  mutating func recordWithoutBytes(_ ciphertext: Ciphertext, as state: Ciphertext.State) {
    let name =
      state == .overLimit ? "\(ciphertext.pool)\(ciphertext.hasSizeOfID)" : ciphertext.column
    guard traced[state, default: []].insert(name).inserted else { return }
    entries.append(ciphertext)
    entries[entries.count - 1].state = state
  }
}
