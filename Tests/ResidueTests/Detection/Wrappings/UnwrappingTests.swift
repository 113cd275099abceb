import ResidueCarvers
import ResidueDetection
import ResidueModel
import Testing

@Suite struct UnwrappingTests {
  private static let value = #"Fa4ke&ä/"ho +rse"#

  private func inspect(_ bytes: Bytes, for value: String = value) throws -> (
    hits: [Match], damage: [String]
  ) {
    let canary = try Canary(label: "a", value: value)
    let walk = Walk(
      Field("", bytes: bytes), by: Detector(rules: [.canary], canaries: [canary], carvers: BuiltInCarvers.all)
    )
    return (walk.matches, walk.damage)
  }

  private static let wrappings: [(python: String, trail: [String])] = [
    ("json.dumps({'a': [s]})", ["json"]),
    ("json.dumps({'a': json.dumps([s])})", ["json", "json"]),
    ("'sent ' + json.dumps(json.dumps(s))", ["escapes", "escapes"]),
    ("'<p>' + html.escape(s).replace('ä', '&auml;') + '<br>'", ["entities"]),
    ("'<a b=\"%s\"/>' % html.escape(s)", ["xml"]),
    ("urlencode({'u': 'me', 'p': s})", ["form"]),
    ("'go ' + quote(quote(s, safe=''), safe='')", ["percent", "percent"]),
    ("'go ' + quote_plus(s)", ["percent"]),
    ("v.hex().upper()", ["hex"]),
    ("base64.b64encode(b'x' + v)", ["base64"]),
    ("base64.encodebytes(gzip.compress(bytes(range(200)) + v))", ["base64", "gzip"]),
    ("b'id_' + base64.urlsafe_b64encode(gzip.compress(v))", ["base64", "gzip"]),
    (
      "b'eyJhbGciOiJub25lIn0.' + base64.urlsafe_b64encode(json.dumps({'sub': s}).encode()).rstrip(b'=') + b'.'",
      ["jwt", "json"]
    ),
    ("zlib.compress(v)", ["zlib"]),
    ("__import__('bz2').compress(v)", ["bzip2"]),
    ("__import__('lzma').compress(v)", ["xz"]),
    (
      "b'bv41' + bytes([len(v) + 4, 0, 0, 0, len(v) + 4, 0, 0, 0, 0x40]) + v[:4] + bytes([4, 0, (len(v) - 4) << 4]) + v[4:] + b'bv4$'",
      ["lz4"]
    ),
    ("b'header' + zipped('a', v + b'.' * 99)", ["zip"]),
    ("bytes([0, 0, 0, 0, len(v) + 2]) + sized(18, v)", ["grpc", "protobuf"]),
    ("'data <%s>' % v.hex(' ', -4)", ["hex"]),
    ("zlib.compress(v * 3)[2:-4]", ["deflate"]),
    ("gzip.compress(b'first') + gzip.compress(v)", ["gzip"]),
    ("bytes(range(99)) + gzip.compress(v) + bytes(9)", ["gzip"]),
    ("zipped('a/b.txt', v)", ["zip"]),
    ("gzip.compress(tarred('a', zlib.compress(v)))", ["gzip", "tar", "zlib"]),
    ("plistlib.dumps({'a': v})", ["plist"]),
    ("plistlib.dumps({s: 1}, fmt=plistlib.FMT_BINARY)", ["plist"]),
    ("sized(18, sized(10, zlib.compress(v)))", ["protobuf", "protobuf", "zlib"]),
    ("json.dumps([s]).encode('utf-16-be')", ["utf-16", "json"]),
    ("s.encode('latin-1')", ["latin-1"]),
    ("json.dumps(list(v))", ["json", "byte list"]),
    ("'sent %s' % list(v)", ["byte list"]),
    ("json.dumps(dict(enumerate(v)))", ["json", "byte list"]),
    ("__import__('quopri').encodestring(v)", ["quoted-printable"]),
    (
      "b'%PDF-1.4 /ASCII85Decode stream\\n' + base64.a85encode(zlib.compress(b'BT [<%s> 9 <%s>] TJ ET' % (v[:4].hex().encode(), v[4:].hex().encode()))) + b'~>'",
      ["ascii85", "pdf", "zlib"]
    ),
    ("hashlib.sha1(v).hexdigest()", ["hex", "sha1"]),
    ("bytes(3) + hashlib.sha512(v).digest()", ["sha512"]),
    ("s.replace('ä', 'a\\u0308')", []),
    (
      "b'%PDF-1.4\\n%\\0\\nstream\\n' + zlib.compress(b'BT [(' + v[:4] + b') -9 (' + v[4:] + b')] TJ ET')",
      ["pdf", "zlib"]
    ),
  ]

  @Test func findsACanaryThroughEachWrappingAndKeepsTheTrail() throws {
    let samples = try python(Self.wrappings.map(\.python), on: Self.value)
    try #require(samples.count == Self.wrappings.count)
    for (sample, wrapping) in zip(samples, Self.wrappings) {
      let (hits, damage) = try inspect(sample)
      #expect(hits.map(\.encodings) == [wrapping.trail], "\(wrapping.python)")
      // These PDFs are a bare stream each, which only our own search reads.
      #expect(damage.isEmpty != sample.hasPrefix("%PDF"), "\(wrapping.python)")
      #expect(try inspect(sample, for: "Fa4ke&ä/\"ho +rsf").hits.isEmpty, "\(wrapping.python)")
      try expectSurvivesDamage("unwrap", sample: sample, rounds: 6)
    }
  }

  @Test(arguments: [
    ("pin 5180.", true), ("{\"a\":5180}", true), ("NTE4MA==", true), ("x=5180&y=1", true),
    ("Basic bWU6NTE4MA==", true), ("sent Basic bWU6NTE4MA== once", true), ("\u{1B}[32m5180\u{1B}[0m", true),
    ("[53, 49, 56, 48]", true),
    ("[5180]\0\0\0", true), ("\u{6}\u{12}\u{4}5180", true), ("base64-eyJhIjoiNTE4MCIsImIiOiJjIn0=", true),
    ("É5180", false), ("15180", false),
    ("0.5180", false), ("a5180", false), ("0F4CE000-5180-A222-8333-0123456789AB", false),
    ("\0\u{1} 5180 \0", false),
  ])
  func aShortCanaryMustBeAWholeWord(text: String, isFound: Bool) throws {
    #expect(try inspect(Bytes(utf8: text), for: "5180").hits.isEmpty != isFound)
  }

  @Test(arguments: ["4111 1111 1111 1111", "4111-1111-1111-1111", "4111111111111111", "[4111111111111111]"])
  func aNumberIsFoundHoweverItIsGrouped(text: String) throws {
    #expect(try inspect(Bytes(utf8: text), for: "411111 1111111111").hits.count == 1)
  }

  @Test(arguments: [
    ("DE89370400440532013000", "DE89 3704 0044 0532 0130 00"), ("7234.51", "[7234.510]"),
    ("048213", "[48213]"), ("72345.00", "[72345]"), ("2025550123", "(202) 555\u{2011}0123"),
    (#"Fake "Horse""#, "Fake “Horse”"),
    ("Jörg Fälscher", #"{\rtf1 J\'f6rg F\'e4lscher}"#), (#"Fake\nag&7x"#, #"<p>Fake\nag&amp;7x<br>"#),
    ("Fake O'Tester", "Fake O’Tester"), (" Fake\u{A0}Tester ", "Fake Tester"), ("Тестов Фейк", "ТЕСТОВ ФЕЙК"),
  ])
  func findsACanaryAsTheAppRewroteIt(typed: String, stored: String) throws {
    #expect(try inspect(Bytes(utf8: stored), for: typed).hits.count == 1)
  }

  @Test func anArchiveThatCannotBeOpenedIsAGap() throws {
    #expect(try inspect(Bytes([0x37, 0x7A, 0xBC, 0xAF, 0x27, 0x1C, 0, 4])).damage.count == 1)
  }

  @Test func findsACanaryAtEveryOffsetAndLength() throws {
    var random = SeededRandom(5)
    for length in 8...40 {
      let value = random.text(length)
      for offset in 0..<18 {
        let bytes = Bytes(joining: [
          [0x01].withUnsafeBytes { Bytes($0) }, random.bytes(offset), Bytes(utf8: value),
        ])
        #expect(try !inspect(bytes, for: value).hits.isEmpty, "\(length) at \(offset)")
      }
    }
  }

  @Test func damageAndLimitsAreGapsThatKeepWhatWasRead() throws {
    let samples = try python(
      [
        "gzip.compress(v + bytes(range(256)) * 9)[:-90]",
        "__import__('functools').reduce(lambda d, _: gzip.compress(d), range(40), v)",
      ],
      on: Self.value)
    let cut = try inspect(samples[0])
    #expect(cut.hits.count == 1)
    #expect(cut.damage == ["a compressed stream is cut off or damaged"])
    #expect(try inspect(samples[1]).damage == ["past the limit on nested encodings"])
  }

  @Test(arguments: [("Фейков", "Фейков"), ("山田偽太郎", "山田偽太郎"), ("482913", "Здравствуйте, ваш код 482913")])
  func findsAShortCanaryInUTF16OfAnotherScript(typed: String, stored: String) throws {
    let bytes = Bytes(stored.utf16.flatMap { [UInt8($0 & 255), UInt8($0 >> 8)] })
    #expect(try inspect(bytes, for: typed).hits.count == 1)
  }

  @Test func aUTF16LogThatStartsWithControlCharactersIsStillText() throws {
    let log = String(repeating: "\u{1B}[1mok\u{1B}[0m\n", count: 80) + "пароль: Xk29fjqPz7w\n"
    let bytes = Bytes(log.utf16.flatMap { [UInt8($0 & 255), UInt8($0 >> 8)] })
    #expect(try scan(["Documents/a.log": bytes]).findings.map(\.severity) == [.high])
  }

  @Test func aNumberIsNotReadAcrossADateAndItsHour() throws {
    #expect(try inspect("2026-05-08 17:19:55", for: "26050817").hits.isEmpty)
  }
}
