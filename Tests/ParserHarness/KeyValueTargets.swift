import ResidueFormats
import ResidueModel

extension ParserTarget {
  static let keyValueStores: [ParserTarget] = [
    ParserTarget("realm") { input in
      guard Carving("default.realm", input).sink.isEncrypted else { return }
      let (cipher, key) = (try RealmCipher(MemorySource(input)), Bytes(repeatElement(1, count: 64)))
      if cipher.accepts(key: key) { _ = Carving("default.realm", try cipher.decrypted(key: key).readAll()) }
    },
    ParserTarget("key-value") { input in
      try ParserTarget("mmkv", path: "mmkv/a", companions: ["mmkv/a.crc"]).run(input)
      for path in ["box.hive", "RCTAsyncLocalStorage_V1/manifest.json"] { _ = Carving(path, input) }
    },
    ParserTarget("leveldb") { _ = Carving("000005.ldb", among: ["000005.ldb": $0, "000006.log": $0]) },
  ]
}
