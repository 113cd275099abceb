import ResidueFormats
import ResidueModel

extension ParserTarget {
  static let keyValueStores: [ParserTarget] = [
    ParserTarget("realm") { input in
      let carving = Carving("default.realm", input)
      guard carving.sink.isEncrypted else { return try carving.requireRecords() }
      let cipher = try RealmCipher(MemorySource(input))
      let key = Bytes(repeatElement(1, count: 64))
      guard RealmDecryptor(MemorySource(input))?.decrypt(with: TrialKey(key)) != nil else {
        throw FormatError.because("another key")
      }
      try Carving("default.realm", cipher.decrypted(key: key).readAll()).requireRecords()
    },
    ParserTarget("key-value") { input in
      try requireAny(
        { try ParserTarget("mmkv", path: "mmkv/a", companions: ["mmkv/a.crc"]).run(input) },
        Carving("box.hive", input).requireRecords,
        Carving("RCTAsyncLocalStorage_V1/manifest.json", input).requireRecords)
    },
    ParserTarget("ciphertext") { input in
      let stores: [(any Decryptor)?] = [
        HiveDecryptor(input), MMKVDecryptor(input, metadata: input.slice(from: input.count / 2)),
      ]
      let key = TrialKey(HashFunction.sha256.hash("fake-passphrase-7Qx"))
      for lock in Decryptors.all(for: input) + stores.compactMap(\.self) {
        if case .store(let open) = lock.decrypt(with: key) { _ = try open().source.readAll() }
      }
      for offset in input.indices.prefix(64) { _ = PrivateKeyDER.key(withVersionAt: offset, in: input) }
    },
    ParserTarget("content-lines") { input in try requireAny({ ContentLines.parse(input) }) },
    ParserTarget("isar", path: "default.isar"),
    // A log's checksums would keep a fuzzer from these, so each reads the input as one key or value.
    ParserTarget("firebase") { input in
      let writes = ([("1", input), (input, "1")] as [(Bytes, Bytes)]).map {
        LevelDBFile.Write(key: $0, sequence: 1, value: $1)
      }
      try requireAny(
        { FirestoreKey(input) }, { try FirestoreDocument(cached: input) },
        { try FirestoreDocument(write: input) },
        { try FirestoreDocument.writes(inBatch: input) }, { RealtimeLeaf.leaves(ofPending: writes[0]) },
        { RealtimeLeaf(cached: writes[1]) })
    },
    ParserTarget("leveldb") { input in
      try requireAny(
        Carving("000005.ldb", input).requireRecords,
        Carving("000006.log", among: ["000006.log": input, "CURRENT": "MANIFEST-000001\n"]).requireRecords)
    },
  ]
}
