import ResidueModel

/// A SQLCipher database that is decrypted page by page as it is read. ``SQLitePager`` also uses it to decrypt
/// the pages of the write-ahead log and the journal.
package final class DecryptedDatabase: ByteSource {
  /// Set once a page of the main file has failed its HMAC.
  package private(set) var damage: FormatError?

  private let base: any ByteSource
  private let key: Bytes
  private let pageSize: Int
  private let reserve: Int
  private let start: Int
  private var authentication: (hash: HashFunction, key: Bytes)?

  init(_ base: any ByteSource, key: Bytes, pageSize: Int, reserve: Int, start: Int) {
    self.base = base
    self.key = key
    self.pageSize = pageSize
    self.reserve = reserve
    self.start = start
  }

  package var size: Int { base.size }

  package func read(at offset: Int, upTo count: Int) throws(FormatError) -> Bytes {
    guard offset < size, count > 0 else { return Bytes() }
    var pages: [Bytes] = []
    for index in offset / pageSize...(offset + min(count, size - offset) - 1) / pageSize {
      let page = try base.read(at: index * pageSize, upTo: pageSize)
      if !page.isAllZero, !isAuthentic(page, number: index + 1) {
        damage = damage ?? .because("the encrypted database is damaged at page", index + 1)
      }
      pages.append(try decrypt(page: page, number: index + 1))
    }
    return Bytes(joining: pages).slice(from: offset % pageSize).slice(upTo: count)
  }

  /// Decrypts one page. Returns zeros for a truncated page, which has lost its IV, and for a page that was
  /// never written.
  func decrypt(page: Bytes, number: Int) throws(FormatError) -> Bytes {
    guard page.count == pageSize, !page.isAllZero else { return Bytes(repeatElement(0, count: page.count)) }
    let first = number == 1 ? start : 0
    let end = pageSize - reserve
    let plain = try AES.decryptCBC(page.slice(first..<end), key: key, iv: page.slice(end..<end + 16))
    let lead = first == 16 ? SQLiteDatabase.magic : page.slice(upTo: first)
    return Bytes(joining: [lead, plain, Bytes(repeatElement(0, count: reserve))])
  }

  /// Finds the hash function whose HMAC matches the first page. If none does, the app has disabled or
  /// customised the HMAC, and no page is verified.
  func detectHMAC(from firstPage: Bytes, salt: Bytes) {
    for hash in [HashFunction.sha512, .sha1, .sha256] {
      let derived = hash.deriveKey(
        password: key, salt: Bytes(salt.map { $0 ^ 0x3A }), iterations: 2, length: 32)
      authentication = (hash, derived)
      if isAuthentic(firstPage, number: 1) { return }
    }
    authentication = nil
  }

  private func isAuthentic(_ page: Bytes, number: Int) -> Bool {
    guard let (hash, key) = authentication else { return true }
    let signed = page.slice(upTo: pageSize - reserve + 16)
    let position = Bytes(littleEndian: UInt32(truncatingIfNeeded: number))
    let message = Bytes(joining: [signed.slice(from: number == 1 ? start : 0), position])
    return page.has(hash.hmac(message, key: key), at: signed.count)
  }
}
