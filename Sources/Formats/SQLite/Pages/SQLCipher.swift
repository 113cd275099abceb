import ResidueModel

/// A database encrypted by SQLCipher, against which keys can be tested. Each page is encrypted with
/// AES-256-CBC, and ends with its IV and HMAC.
/// Format: https://www.zetetic.net/sqlcipher/design/
package struct SQLCipher {
  package static let keySize: Int = 32
  /// The default PBKDF2 settings of SQLCipher 1 and 2, of SQLCipher 3, and of SQLCipher 4.
  private static let derivations: [(hash: HashFunction, rounds: Int32)] = [
    (.sha1, 4000), (.sha1, 64_000), (.sha512, 256_000),
  ]
  private static let saltSize: Int = 16
  private static let pageSizes: [Int] = [4096, 1024, 2048, 8192, 16384, 32768, 65536, 512]

  private let source: any ByteSource
  private let head: Bytes
  /// The offset of the first page's ciphertext: after the salt, or after the plaintext header that iOS needs
  /// in order to recognise a database.
  private let start: Int

  /// Returns nil unless the file's size is a multiple of 512 and its first bytes look encrypted.
  package init?(_ source: any ByteSource) {
    guard source.size % 512 == 0, let head = try? source.read(at: 0, upTo: 512),
      Entropy.looksEncrypted(head.slice(from: 32))
    else { return nil }
    self.source = source
    self.head = head
    start = head.hasPrefix(SQLiteDatabase.magic) ? 32 : Self.saltSize
  }

  /// Whether the file starts with its salt. If not, the app stores the salt elsewhere, and only raw keys can
  /// be tried.
  package var hasSalt: Bool { start == Self.saltSize }

  /// Derives the database's key from a passphrase, or returns nil if the passphrase is wrong. PBKDF2 makes
  /// this slow.
  func key(fromPassphrase passphrase: Bytes) -> Bytes? {
    let salt = head.slice(upTo: Self.saltSize)
    return Self.derivations.lazy.map {
      $0.deriveKey(password: passphrase, salt: salt, iterations: $1, length: Self.keySize)
    }
    .first { accepts(TrialKey($0)) }
  }

  /// Returns whether `key` decrypts the database. It decrypts bytes 80 to 91, which are zero in
  /// every SQLite header.
  func accepts(_ key: TrialKey) -> Bool {
    guard key.bytes.count == Self.keySize else { return false }
    let block =
      key.decrypt(TrialKey.Block(block: head.slice(80..<96))) ^ TrialKey.Block(block: head.slice(64..<80))
    return (0..<12).allSatisfy { block[$0] == 0 }
  }

  /// Returns the decrypted database, given a key that `accepts` has approved.
  package func decrypted(key: Bytes) throws(FormatError) -> DecryptedDatabase {
    // The page size and the bytes reserved per page are needed to find the first page's IV, but are stored in
    // that encrypted page. So each combination is tried until the decrypted header agrees with it.
    for pageSize in Self.pageSizes where pageSize <= source.size {
      let page = try source.read(at: 0, count: pageSize, for: "first page")
      for reserve in [80, 48, 16] {
        let pages = DecryptedDatabase(source, key: key, pageSize: pageSize, reserve: reserve, start: start)
        guard let header = try? SQLiteHeader(pages.decrypt(page: page, number: 1)),
          header.pageSize == pageSize,
          header.usableSize == pageSize - reserve
        else { continue }
        if hasSalt { pages.detectHMAC(from: page, salt: head.slice(upTo: Self.saltSize)) }
        return pages
      }
    }
    throw .because("the key is correct, but the database uses unsupported SQLCipher settings")
  }
}
