import ResidueFormats
import ResidueModel

extension ParserTarget {
  static let thirdPartyStores: [ParserTarget] = [
    ParserTarget("realm") { input in
      guard Carving("default.realm", input).sink.isEncrypted else { return }
      let (cipher, key) = (try RealmCipher(MemorySource(input)), Bytes(repeatElement(1, count: 64)))
      if cipher.accepts(key: key) { _ = Carving("default.realm", try cipher.decrypted(key: key).readAll()) }
    }
  ]
}
