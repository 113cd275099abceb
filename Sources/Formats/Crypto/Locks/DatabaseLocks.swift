import ResidueModel

/// SQLCipher under a raw key or a passphrase. Twelve zeros in the header are the proof.
package struct SQLCipherLock: CipherLock {
  package let format: String = "sqlcipher"
  package let takes: KeyKind
  private let cipher: SQLCipher

  package static func all(for source: any ByteSource) -> [any CipherLock] {
    guard let cipher = SQLCipher(source) else { return [] }
    return (cipher.hasSalt ? [KeyKind.aes, .passphrase] : [.aes]).map {
      SQLCipherLock(takes: $0, cipher: cipher)
    }
  }

  package var cost: Int { takes == .aes ? 60 : 200_000_000 }

  package func open(with key: TrialKey) -> Plaintext? {
    guard takes == .passphrase else { return cipher.accepts(key) ? plaintext(under: key.bytes) : nil }
    return cipher.key(fromPassphrase: key.bytes).map(plaintext)
  }

  private func plaintext(under key: Bytes) -> Plaintext {
    .store { [cipher, key = key.detached] in
      let plain = try cipher.decrypted(key: key)
      return (plain, { plain.damage })
    }
  }
}

/// An encrypted Realm. Its signature and the first page's HMAC are the proof.
package struct RealmLock: CipherLock {
  package let format: String = "realm"
  package let takes: KeyKind = .realm
  package let cost: Int = 200
  package let cipher: RealmCipher
  private let (first, second): (TrialKey.Block, TrialKey.Block)

  package init?(_ source: any ByteSource) {
    guard let head = try? source.read(at: 0, upTo: Claim.headSize), RealmCipher.isEncryptedRealm(head),
      let cipher = try? RealmCipher(source)
    else { return nil }
    self.cipher = cipher
    (first, second) = (
      TrialKey.Block(block: cipher.firstPage), TrialKey.Block(block: cipher.firstPage.dropFirst(16))
    )
  }

  /// The signature starts the second block, which CBC chains to the first and not to the IV.
  package func open(with key: TrialKey) -> Plaintext? {
    let block = key.decrypt(second) ^ first
    guard block[0].is("T"), block.bytes.hasPrefix("T-DB"), cipher.authenticates(key: key.bytes) else {
      return nil
    }
    return .store { [cipher, key = key.bytes.detached] in (cipher.decrypted(key: key), { cipher.damage }) }
  }
}
