import ResidueKit
import Testing

/// Whatever the walk gives up on is a gap.
@Suite struct LimitTests {
  @Test(arguments: [
    ("'[' * 300 + v.decode() + ']' * 300", "nesting depth"),
    ("'<a>' * 300 + s + '</a>' * 300", "nesting depth"),
    ("__import__('functools').reduce(lambda d, _: gzip.compress(d), range(30), v)", "nested encodings"),
    ("gzip.compress(v + bytes(range(256)))[:-40]", "cut off"), ("b'Rar!\\x1a\\x07\\0' + bytes(40)", "RAR"),
  ])
  func itIsAGap(expression: String, reason: String) throws {
    let report = try scan(["Documents/a": python([expression], on: "12345")[0]])
    #expect(report.coverage.gaps.map { $0.reason.contains(reason) } == [true])
    #expect(report.verdict.exitCode == 3)
  }

  @Test func optionsHoldInsideAnArchive() throws {
    let folder = CommandRunner.sample("leaky-v1")
    let snapshot = try #require(
      Scan(path: folder).run().findings.first { $0.carver == "snapshot" && $0.severity >= .medium })
    let path = snapshot.occurrences[0].path
    let zip = try python(["zipped(\"\(path)\", open(s, 'rb').read())"], on: "\(folder)/\(path)")[0]
    #expect(try scan(["tmp/a.zip": zip]).findings.contains { $0.rule == snapshot.rule })
    let unread = try scan(["tmp/a.zip": zip]) { $0.options.ocrLanguage = nil }
    #expect(!unread.findings.contains { $0.rule == snapshot.rule })
    #expect(!unread.coverage.gaps.isEmpty)
  }
}
