import Foundation
import ResidueDetection
import ResidueKit
import Testing

/// Records whose keys or files' names differ only by an id are judged as one table.
@Suite struct LikeRecordsTests {
  private static let lastNames = [
    "Berg", "Silva", "Novak", "Chen", "Okafor", "Meyer", "Rossi", "Khan", "Lind",
  ]

  private static func person(_ number: Int) -> String {
    #"{"name": "Mara \#(lastNames[number % 9])", "phone": "+1415555\#(2000 + number * 31)"}"#
  }

  private static func files(_ count: Int = 9, at pattern: String, _ content: (Int) -> String = person)
    -> [String: Bytes]
  {
    var random = SeededRandom(35)
    return (0..<count).reduce(into: [:]) { files, number in
      let path = pattern.replacing("HEX", with: random.bytes(12).hex).replacing("N", with: "\(number + 1)")
      files[path] = Bytes(utf8: content(number))
    }
  }

  private func contacts(in report: Report) -> [Int] {
    report.findings(atLeast: .medium).filter { $0.rule == "personal.contacts" }.map(\.distinctValues)
  }

  @Test(arguments: [
    "Documents/people/HEX.json", "Documents/people/N.json", "Library/contact_N.json",
    "Documents/people/HEX/card.json",
    "Library/Caches/people/HEX", "Documents/people/mara.N@example.org.json",
  ]) func anAddressBookWithAFileForEachPerson(_ pattern: String) throws {
    #expect(contacts(in: try scan(Self.files(at: pattern))) == [9])
  }

  @Test(arguments: [1, 3]) func aLongSeriesIsCountedWholeByAnyNumberOfWorkers(_ jobs: Int) throws {
    let report = try scan(Self.files(130, at: "Documents/people/HEX.json")) { $0.options.jobs = jobs }
    #expect(contacts(in: report) == [130])
    #expect(report.coverage.files == 131)
  }

  @Test func filesOfAnotherShapeStayOutOfTheTable() throws {
    let files = Self.files(18, at: "Library/Caches/people/HEX.json") {
      $0 < 9
        ? Self.person($0)
        : #"{"sku": "A-\#($0)", "price": 3.5, "label": "Blue mug", "phone": "+1415555\#(7000 + $0)"}"#
    }
    #expect(contacts(in: try scan(files)) == [9])
  }

  @Test func harmlessListsDoNotOutweighAPrivateOne() throws {
    let files = Self.files(21, at: "Documents/c/HEX.json") { file in
      let rows = (0..<8).map {
        file == 20
          ? #"{"sender": "u\#($0 % 2)", "sentAt": \#(1_767_225_600 + $0), "text": "Can you pick up the kids at \#($0)?"}"#
          : #"{"sentAt": \#(1_767_225_600 + $0), "text": "Summer sale \#(file)\#($0)"}"#
      }
      return #"{"items": [\#(rows.joined(separator: ","))]}"#
    }
    let alone = files.filter { $0.value.find("kids") != nil }
    let findings = try scan(files).findings(atLeast: .medium)
    #expect(
      findings.contains { $0.rule == "personal.message" && $0.occurrences.contains { alone[$0.path] != nil } }
    )
  }

  @Test func showFindsARowOfATableThatSpansFiles() throws {
    let residue = try CommandRunner()
    for (path, bytes) in Self.files(at: "app/Documents/people/HEX.json") {
      try residue.scratch.write(path, bytes)
    }
    let report = try residue("scan", "app", "--json", "-").report()
    let finding = try #require(report.findings.first { $0.rule == "personal.contacts" })
    #expect(try residue("show", "app", finding.fingerprint, "--reveal").output.contains("name: Mara"))
  }

  @Test func theViewerListsLikeFilesAsOneTable() throws {
    let residue = try CommandRunner()
    for (path, bytes) in Self.files(at: "app/Documents/people/HEX.json") {
      try residue.scratch.write(path, bytes)
    }
    let members = (0..<3).map { #""person:\#(1000 + $0)": \#(Self.person($0))"# }
    try residue.scratch.write("app/Documents/store.json", text: "{\(members.joined(separator: ","))}")
    try residue("extract", "app", "--out", "out")
    let data = try residue.scratch.read("out/viewer/data-0.js").string
    #expect(data.contains(#"Documents/people/*.json"#))
    #expect(data.matches(of: /"layout":"like","names":\[\],"count":(\d+)/).map(\.1).sorted() == ["3", "9"])
  }

  @Test(arguments: [
    ("people/kx7d2mqa.json", "people/*.json"), ("person:1042", "person:*"), ("address2", "address2"),
    ("oauth2Token", "oauth2Token"), ("settings.json", "settings.json"), ("sha256sum", "sha*sum"),
  ]) func idsAreToldFromNames(name: String, template: String) {
    #expect(SimilarNames.template(of: name) == template)
  }
}
