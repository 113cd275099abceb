import Foundation
import ResidueKit
import ResidueReporting
import Testing

@Suite struct CanaryFormTests {
  private func findings(_ typed: String, in files: [String: Bytes]) throws -> [Finding] {
    try scan(files) { $0.canaries = [try Canary(label: "typed", value: typed)] }.findings.filter {
      $0.canary != nil
    }
  }

  private func trail(_ typed: String, _ json: String) throws -> String? {
    try findings(typed, in: ["Documents/a.json": Bytes(utf8: #"{"v": \#(json)}"#)]).first?.occurrences[0]
      .trail.last
  }

  @Test(arguments: [
    ("Zoë Fakeley", #""ZOE FAKELEY""#, "folded"), ("Zoë Fakeley", #"{"seen_Zoë_Fakeley": 1}"#, "folded"),
    ("Zoë Fakeley", #""zoeFakeley""#, "folded"), ("Zoë Fakeley", #""Zoe\u0308-Fakeley""#, "folded"),
    ("Jörg Fäker", #""joerg.faeker""#, "folded"), ("Fakley", #""by fakley""#, "folded"),
    ("Нина Фейкова", #""НИНА_ФЕЙКОВА""#, "folded"),
    ("fake.user@example.com", #""fake_user_example_com""#, "folded"),
    ("Zoë Fakeley", #""Dear Fakeley, Zoë: hello""#, "words in another order"),
    ("Zoë Fakeley", #"{"last": "FAKELEY", "id": 4, "first": "Zoe"}"#, "words in several values"),
    (
      "12 Fake Street Nowhereton", #"{"no": 12, "street": "Fake Street", "city": "Nowhereton"}"#,
      "words in several values"
    ),
    ("rent for the moon base", #"["base", "for", "moon", "rent", "the"]"#, "words in several values"),
    ("rent for the moon base", #""Rent for the moon…""#, "beginning"),
    ("07700 900123", #""+447700900123""#, "phone number"),
    ("+44 (0)7700 900123", #""call 07700-900123""#, "phone number"),
    ("(415) 555-0123", #""1.415.555.0123""#, "phone number"),
    ("+1 415 555 0123", "4155550123", "phone number"),
    ("23/11/1987", #""1987-11-23T00:00:00Z""#, "date"), ("1987-11-23", #""Nov 23, 1987""#, "date"),
    ("23 November 1987", #""11/23/1987""#, "date"), ("1987-11-23", #""1987-11-22T23:00:00Z""#, "date"),
    ("1987-11-23", #""1987-11-22T18:30:00Z""#, "date"),
    ("1987-11-23", #""1987-11-22 20:30:00 +0000""#, "date"),
    ("3.4.1987", "19870403", "date"), ("1987-11-23", "-413683200", "date"),
    ("1987-11-23", "564620400000", "date"),
    ("1987-11-23", #"{"day": 23, "month": 11, "year": 1987}"#, "date"),
    ("7123.46", "712346", "amount in cents"), ("7123.46", #""$7,123.46""#, "amount"),
    ("€7.123,46", #""7 123,46 EUR""#, "amount"),
    ("7,123.40", "-7123.4", "json"), ("71,234.00", "71234", "amount"),
    ("4000002760003184", #"["4000", "0027", "6000", "3184"]"#, "pieces"),
    ("4000 0027 6000 3184", #"{"p2": 27, "p1": 4000, "p4": 3184, "p3": 6000}"#, "pieces"),
    ("735192", "[7, 3, 5, 1, 9, 2]", "pieces"),
  ])
  func aValueIsFoundAsAppsKeepIt(typed: String, stored: String, form: String) throws {
    #expect(try trail(typed, stored) == form)
  }

  @Test(arguments: [
    ("Zoë Fakeley", #""Fakeley""#), ("Zoë Fakeley", #"["Fakeley Road", "Zoë"]"#),
    ("Zoë Fakeley", #""Zoey Fakeley""#),
    ("Password!", #"{"password": 1}"#), ("Therapist", #""the rapist""#), ("Fakley", #""unfakley""#),
    ("rent for the moon base", #""rent for the moon landing""#),
    ("rent for the moon base", #""rent for the""#),
    ("4000002760003184", #""•••• 3184""#), ("735192", "[7, 3, 5, 1, 9, 2, 0]"),
    ("+1 415 555 0123", #""+1 212 555 0123""#),
    ("07700 900123", #""9912347700900123""#), ("1987-11-23", #""1987-11-24""#), ("1987-11-23", "-413596800"),
    ("1987-11-23", "564624017"), ("7123.46", #""17,123.46""#), ("7123.46", #""71.2346""#),
    ("7123.46", #""1,007,123.46""#),
  ])
  func whatOnlyResemblesItIsNot(typed: String, stored: String) throws {
    #expect(try trail(typed, stored) == nil)
  }

  @Test(arguments: [
    (" Fakeley", "fakeley"), ("Zoë Fakeley", "zoe fakeley"), ("(415) 555-0123", "+14155550123"),
    ("23/11/1987", "19871123"),
  ])
  func aHashOfTheNormalisedValueIsFound(typed: String, normalised: String) throws {
    for hash in try python(
      ["hashlib.sha256(v).hexdigest()", "base64.b64encode(hashlib.sha256(v).digest())"], on: normalised)
    {
      #expect(try trail(typed, "\"\(hash.string)\"") == "normalised")
    }
  }

  @Test func aPlaceDoesNotDependOnWhichWordIsLongest() throws {
    let fingerprints = try [("Zo", "Fakeley"), ("Fakeley", "Zo")].flatMap { first, last in
      try findings(
        "\(first) \(last)", in: ["a.plist": binaryPlist(["user": ["first": first, "last": last]])]
      ).map(\.fingerprint)
    }
    #expect(fingerprints.count == 2)
    #expect(Set(fingerprints).count == 1)
    #expect(
      try findings(
        "1987-11-23", in: ["a.plist": binaryPlist(["born": Date(timeIntervalSince1970: 564_660_123)])]
      ).count == 1)
  }

  @Test func aRowsOwnNumberIsNoMatch() throws {
    let database = try SQLiteWriter(
      "CREATE TABLE a(id INTEGER PRIMARY KEY AUTOINCREMENT, n); INSERT INTO a VALUES(737, 1)")
    #expect(try findings("737", in: database.files(at: "Documents/a.sqlite")).isEmpty)
    try database.run("INSERT INTO a VALUES(7351920046, 737)")
    #expect(try findings("737", in: database.files(at: "Documents/a.sqlite")).count == 1)
    #expect(try !findings("7351920046", in: database.files(at: "Documents/a.sqlite")).isEmpty)
  }

  @Test(arguments: ["${QA}", "${{ secrets.QA }}", "$(QA)", "***", "••••"])
  func whatCannotHaveBeenTypedIsRefused(value: String) {
    #expect(throws: UsageError.self) { try Canary(label: "a", value: value) }
    for file in ["\na=\(value)", "{\n\"a\": \"\(value)\"}"] {
      #expect { try Canary.parse(file: Bytes(utf8: file)) } throws: { "\($0)".contains("line 2") }
    }
  }

  @Test func freshValuesAreValidByTheRulesOwnChecksums() throws {
    var maker = FreshCanaries(using: SeededRandom(1))
    let sets = (0..<20).map { _ in Dictionary(uniqueKeysWithValues: maker.make()) }
    let text = sets.map { "card \($0["card"] ?? "") iban \($0["iban"] ?? "")" }.joined(separator: "\n")
    let checked = try python(
      [
        "str([int(''.join(str(int(c, 36)) for c in l[-18:] + l[-22:-18])) % 97 for l in s.split('\\n')])",
        "str([sum(sum(divmod(int(d) * (2 - i % 2), 10)) for i, d in enumerate(l[5:21])) % 10 for l in s.split('\\n')])",
      ], on: text)
    #expect(Set(checked[0].filter(\.isDigit)) == [0x31])
    #expect(Set(checked[1].filter(\.isDigit)) == [0x30])
    #expect(Set(sets.compactMap { $0["password"] }).count == 20)
  }

  @Test func theCommandsFileIsReadBackAndMatchesItsSwiftFile() throws {
    let residue = try CommandRunner()
    let canaries = try Canary.parse(file: Bytes(utf8: residue("canaries", "--swift", "C.swift").output))
    let source = try residue.scratch.read("C.swift").string
    #expect(canaries.count >= 11)
    #expect(canaries.allSatisfy { source.contains("= \"\($0.value)\"") })
    #expect(source.contains("static let birthDate"))
  }
}
