import ResidueModel

/// Decrypts a SQLCipher database with a raw key or a passphrase. A key is proven when it decrypts twelve
/// reserved bytes of the database header to zeros.
package struct SQLCipherDecryptor: Decryptor {
  package let format: String = "sqlcipher"
  package let keyKind: KeyKind
  private let cipher: SQLCipher

  package static func all(for source: any ByteSource) -> [any Decryptor] {
    guard let cipher = SQLCipher(source) else { return [] }
    return (cipher.hasSalt ? [KeyKind.aes, .passphrase] : [.aes]).map {
      SQLCipherDecryptor(keyKind: $0, cipher: cipher)
    }
  }

  package var cost: Int { keyKind == .aes ? 60 : 200_000_000 }

  package func decrypt(with key: TrialKey) -> Plaintext? {
    guard keyKind == .passphrase else { return cipher.accepts(key) ? plaintext(under: key.bytes) : nil }
    return cipher.key(fromPassphrase: key.bytes).map(plaintext)
  }

  private func plaintext(under key: Bytes) -> Plaintext {
    .store { [cipher, key = key.detached] in
      let plain = try cipher.decrypted(key: key)
      return (plain, { plain.damage })
    }
  }
}

/// Decrypts a Realm database. A key is proven by the file's signature and the first page's HMAC.
package struct RealmDecryptor: Decryptor {
  package let format: String = "realm"
  package let keyKind: KeyKind = .realm
  package let cost: Int = 200
  package let cipher: RealmCipher
  private let first: TrialKey.Block
  private let second: TrialKey.Block

  package init?(_ source: any ByteSource) {
    guard let head = try? source.read(at: 0, upTo: Claim.headSize), RealmCipher.isEncryptedRealm(head),
      let cipher = try? RealmCipher(source)
    else { return nil }
    self.cipher = cipher
    first = TrialKey.Block(block: cipher.firstPage)
    second = TrialKey.Block(block: cipher.firstPage.dropFirst(16))
  }

  /// Tests the key on the second block, which starts with Realm's signature. In CBC mode that block depends
  /// only on the first block, so the IV is not needed.
  package func decrypt(with key: TrialKey) -> Plaintext? {
    let block = key.decrypt(second) ^ first
    guard block[0].is("T"), block.bytes.hasPrefix("T-DB"), cipher.authenticates(key: key.bytes) else {
      return nil
    }
    return .store { [cipher, key = key.bytes.detached] in (cipher.decrypted(key: key), { cipher.damage }) }
  }
}
