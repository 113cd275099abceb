import ResidueKit
import ResidueModel
import Testing

@testable import ResidueDetection

/// A value that held nothing in one place must not be passed over where it holds something.
struct RepeatedValueTests {
  private func rules(in last: Record, after first: Record, by detector: Detector = Walk.detector) -> [String]
  {
    let walker = Walker(detector)
    walker.begin(size: 1000)
    func columns() -> [Match] {
      FileObservations(detector).judged(with: walker.takeColumns()).filter { $0.ceiling != .info }
    }
    for _ in 0..<2 {
      #expect(walker.searchFields(of: first).isEmpty)
      #expect(columns().isEmpty)
    }
    let matches = walker.searchFields(of: last) + columns()
    return matches.map { detector.rules[$0.rule].id }
  }

  @Test(arguments: [
    ("note", "password", "Fake-Horse-7"), ("orderId", "note", "4111111111111111"),
    ("size", "location", "52.52001,13.40495"),
  ])
  func underAnotherName(harmless: String, telling: String, value: String) {
    let first = Record(fields: [Field(harmless, text: value)])
    let last = Record(fields: [Field(telling, text: value)])
    #expect(!rules(in: last, after: first).isEmpty)
  }

  @Test func inAnotherTable() {
    let fields = [Field("json", text: #"{"sender": "jo", "text": "Half price on all shoes today"}"#)]
    let first = Record(identity: ["campaigns"], fields: fields)
    let last = Record(identity: ["chat_messages"], fields: fields)
    #expect(!rules(in: last, after: first).isEmpty)
  }

  @Test func besideTheRestOfACanary() throws {
    let detector = Detector(canaries: [try Canary(label: "name", value: "Jo Fakerton")])
    let half = Field("b", text: "Fakerton")
    let last = Record(fields: [Field("a", text: "Jo"), half])
    #expect(rules(in: last, after: Record(fields: [half]), by: detector) == ["canary"])
  }

  @Test func damageIsAGapInEachFile() {
    let walker = Walker(Walk.detector)
    for _ in 0..<3 {
      walker.begin(size: 100)
      _ = walker.searchFields(of: Record(fields: [Field("blob", bytes: "bplist00\u{1}\u{2} and no trailer")]))
      #expect(!walker.damage.isEmpty)
    }
  }

  @Test func aRepeatedCiphertextIsSetAsideOnceInEachFile() {
    var random = SeededRandom(5)
    let walker = Walker(Walk.detector)
    let record = Record(fields: [Field("blob", bytes: random.bytes(256))])
    for _ in 0..<2 {
      walker.begin(size: 1000)
      for _ in 0..<3 { _ = walker.searchFields(of: record) }
      #expect(walker.ciphertexts.entries.count == 1)
    }
  }

  @Test func aValueIsKnownOnlyWhileItsBytesAreKept() throws {
    let cache = CleanValueCache()
    var random = SeededRandom(3)
    let values = (0..<40).map { _ in random.bytes(30_000) }
    let keys = try values.map {
      try #require(CleanValueCache.Key($0, as: .data, mode: SearchMode(), name: nil))
    }
    keys.forEach(cache.insert)
    #expect(cache.contains(keys[39]))
    #expect(!cache.contains(keys[0]))
    #expect(
      try !cache.contains(
        #require(CleanValueCache.Key(values[39], as: .data, mode: SearchMode(isLog: true), name: nil))))
  }

  @Test(arguments: ["leaky-v1", "simulator", nil])
  func cachesChangeNoReport(sample: String?) throws {
    let generated = try Scratch(container: GeneratedEvidence.files())
    var scan = Scan(path: sample.map(CommandRunner.sample) ?? generated.path)
    scan.canaries = GeneratedEvidence.canaries
    scan.options.reveal = true
    scan.options.ocrLanguage = nil
    let cached = try scan.run()
    scan.options.usesCaches = false
    let plain = try scan.run()
    #expect(!cached.findings.isEmpty)
    #expect(cached.findings == plain.findings)
    #expect(cached.coverage == plain.coverage)
    withExtendedLifetime(generated) {}
  }
}
