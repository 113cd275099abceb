import ParserHarness
import ResidueFormats
import ResidueModel
import Testing

@Suite struct RealmCipherTests {
  private let key: Bytes
  /// Long enough to need a second table of HMACs.
  private let plain: Bytes
  private let encrypted: Bytes

  init() {
    var random = SeededRandom(2)
    key = random.bytes(64)
    let start = RealmWriter().file(tables: [:])
    plain = Bytes(
      joining: [start, random.bytes(4096 - start.count)] + repeatElement(random.bytes(4096), count: 65))
    encrypted = RealmWriter.encrypt(plain, key: key)
  }

  @Test func isRecognisedUnderAnyName() {
    let carving = Carving("Documents/vault", encrypted)
    #expect(carving.carver == "realm")
    #expect(carving.sink.isEncrypted)
    #expect(carving.sink.facts.isEmpty)
  }

  @Test func needsBothHalvesOfTheKey() throws {
    let cipher = try RealmCipher(MemorySource(encrypted))
    let first = key.slice(upTo: 32)
    let second = key.slice(from: 32)
    for wrong in [Bytes(joining: [first, first]), Bytes(joining: [second, second]), first] {
      #expect(RealmDecryptor(MemorySource(encrypted))?.decrypt(with: TrialKey(wrong)) == nil)
    }
    #expect(RealmDecryptor(MemorySource(encrypted))?.decrypt(with: TrialKey(key)) != nil)
    #expect(try cipher.decrypted(key: key).readAll() == plain)
    #expect(cipher.damage == nil)
  }

  @Test func aDamagedPageLosesOnlyItself() throws {
    var damaged = Array(encrypted)
    damaged[3 * 4096] ^= 1
    let cipher = try RealmCipher(MemorySource(Bytes(damaged)))
    var expected = Array(plain)
    expected.replaceSubrange(2 * 4096..<3 * 4096, with: repeatElement(0, count: 4096))
    #expect(try cipher.decrypted(key: key).readAll() == Bytes(expected))
    #expect(cipher.damage?.description == "wrong HMAC on Realm page 2")
  }

  @Test func guessesWeakKeysWithoutQuotingThem() {
    let text: Bytes = "fake-pw!"
    let candidates = RealmWeakKeys.candidates(texts: [text, ""])
    let expected = [
      Bytes(repeatElement(7, count: 64)), Bytes(0..<64), HashFunction.sha512.hash(text),
      Bytes(utf8: HashFunction.sha256.hash(text).hex), Bytes(joining: Array(repeating: text, count: 8)),
      Bytes(Array(text) + repeatElement(0, count: 56)),
      Bytes(joining: Array(repeating: "password", count: 8)),
    ]
    #expect(Set(candidates.map(\.key)).isSuperset(of: expected))
    #expect(candidates.allSatisfy { $0.key.count == 64 && !$0.description.contains("fake") })
  }
}
