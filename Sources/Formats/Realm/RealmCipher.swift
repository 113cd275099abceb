import ResidueModel

/// Decrypts an encrypted Realm file. Every 64 pages of data are preceded by a page that holds a slot for each
/// of them, with its IV counter and HMAC.
///
/// The first half of the 64-byte key is for AES-256-CBC, and the second half is for HMAC-SHA224.
/// Format: https://github.com/realm/realm-core, `encrypted_file_mapping.cpp`
package final class RealmCipher {
  package static let keySize: Int = 64
  private static let pageSize: Int = 4096
  private static let slotSize: Int = 64
  private static let groupPages: Int = 64

  /// Set if ``decrypted(key:)`` could not decrypt a page, or stopped at the memory limit.
  package private(set) var damage: FormatError?

  private let source: any ByteSource
  private let firstSlot: Bytes
  let firstPage: Bytes

  /// Returns whether `head` looks like a table of IV counters followed by ciphertext.
  package static func isEncryptedRealm(_ head: Bytes) -> Bool {
    guard head.count >= 2 * pageSize, !head.slice(upTo: 4).isAllZero else { return false }
    return (0..<groupPages).allSatisfy { index in
      let slot = head.slice(index * slotSize..<(index + 1) * slotSize)
      let new = PageWrite(slot, at: 0)
      let old = PageWrite(slot, at: 32)
      return new.counter &- old.counter < 256 && new.isConsistent && old.isConsistent
    } && Entropy.looksEncrypted(head.slice(pageSize..<2 * pageSize))
  }

  package init(_ source: any ByteSource) throws(FormatError) {
    self.source = source
    firstSlot = try source.read(at: 0, count: Self.slotSize, for: "Realm page table")
    firstPage = try source.read(at: Self.pageSize, count: Self.pageSize, for: "Realm page")
  }

  /// Returns whether the second half of `key` produces the first page's HMAC.
  func authenticates(key: Bytes) -> Bool {
    key.count == Self.keySize && Self.counter(of: firstPage, slot: firstSlot, key: key) != nil
  }

  /// Whether the HMAC half of the key is all NULs, spaces or `0`s. If so, the AES half is probably a short
  /// password.
  package var hasPaddedKey: Bool {
    [0, 0x20, 0x30].contains {
      Self.counter(of: firstPage, slot: firstSlot, key: Bytes(repeatElement($0, count: Self.keySize))) != nil
    }
  }

  /// Returns the decrypted file in memory. A page that fails its HMAC is filled with zeros and sets
  /// ``damage``.
  package func decrypted(key: Bytes) -> any ByteSource {
    let stored = (source.size + Self.pageSize - 1) / Self.pageSize
    let pages = stored - (stored + Self.groupPages) / (Self.groupPages + 1)
    let kept = min(pages, Limits.loadedBytes / Self.pageSize)
    damage = kept < pages ? .limit("bytes held in memory") : nil
    return MemorySource(
      Bytes(capacity: kept * Self.pageSize) { output in
        output.initialize(repeating: 0)
        for number in 0..<kept {
          do throws(FormatError) {
            let page = try decryptPage(number, key: key)
            _ = page.withBuffer { output[(number * Self.pageSize)...].update(fromContentsOf: $0) }
          } catch { damage = damage ?? error }
        }
        return output.count
      })
  }

  /// Decrypts one page. Returns no bytes for a page that was never written.
  private func decryptPage(_ number: Int, key: Bytes) throws(FormatError) -> Bytes {
    let (group, index) = number.quotientAndRemainder(dividingBy: Self.groupPages)
    let table = group * (Self.groupPages + 1) * Self.pageSize
    let slot = try source.read(
      at: table + index * Self.slotSize, count: Self.slotSize, for: "Realm page table")
    let page = try source.read(
      at: table + (index + 1) * Self.pageSize, count: Self.pageSize, for: "Realm page")
    guard !page.isAllZero else { return Bytes() }
    guard let counter = Self.counter(of: page, slot: slot, key: key) else {
      throw .because("wrong HMAC on Realm page", number)
    }
    let position = UInt64(number * Self.pageSize)
    let words = [counter, UInt32(truncatingIfNeeded: position), UInt32(position >> 32), 0]
    let iv = words.map(\.littleEndian).withUnsafeBytes { Bytes($0) }
    return try AES.decryptCBC(page, key: key.slice(upTo: 32), iv: iv)
  }

  /// Returns the IV counter whose HMAC matches the page, or nil if neither does. A slot describes the last
  /// two writes, in case the app stopped after updating the slot but before writing the page.
  private static func counter(of page: Bytes, slot: Bytes, key: Bytes) -> UInt32? {
    let hmac = HashFunction.sha224.hmac(page, key: key.slice(from: 32))
    return [PageWrite(slot, at: 0), PageWrite(slot, at: 32)].first { $0.hmac == hmac }?.counter
  }

  /// The IV counter and HMAC of one write of a page.
  private struct PageWrite {
    let counter: UInt32
    let hmac: Bytes

    init(_ slot: Bytes, at offset: Int) {
      counter = (try? slot.littleEndian(UInt32.self, at: offset, for: "counter")) ?? 0
      hmac = slot.slice(offset + 4..<offset + 32)
    }

    var isConsistent: Bool { (counter == 0) == hmac.isAllZero }
  }
}
