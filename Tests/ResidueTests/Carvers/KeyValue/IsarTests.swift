import Foundation
import ParserHarness
import ResidueModel
import Testing

/// libmdbx wrote the fixtures with pages of 256 bytes, and their objects are laid out as each version's source has them.
/// Each holds twenty messages and one account, whose password and note a second transaction replaced.
@Suite struct IsarTests {
  private func fixture(_ version: Int) throws -> Bytes {
    Bytes(
      try Data(contentsOf: URL(fileURLWithPath: "\(Repository.root)/Tests/Fixtures/isar/\(version).isar")))
  }

  private func login(_ password: String) -> Value { .map([Value.Member("password", .string(password))]) }

  @Test(arguments: [3, 4]) func readsEveryCollection(version: Int) throws {
    let carving = Carving("default.isar", try fixture(version))
    let account: [String: Value] = [
      "id": .integer(1), "active": .bool(true), "": .integer(7), "login": login("fake-new"),
      "others": .list([login("fake-second")]), "rate": .real(1.5),
      "scores": .list([.integer(1), .integer(2)]),
      "tags": .list([.text("a"), .null, .text("b")]), "note": .string(String(repeating: "n", count: 600)),
    ]
    #expect(carving.sink.damage.isEmpty)
    #expect(carving.storedObjects.first == account)
    #expect(carving.storedObjects.compactMap { $0["text"]?.string } == (1...20).map { "fake \($0)" })
  }

  @Test(arguments: [3, 4]) func anOlderObjectIsARemnant(version: Int) throws {
    let old = Carving("default.isar", try fixture(version)).records.filter {
      $0.isCounted && $0.state == .remnant
    }
    #expect(old.map(\.identity) == [["Account"]])
    #expect(old.first?.fields.first { $0.name == "login" }?.value == login("fake-old"))
  }

  @Test func aCutFileIsAGapAndHasNoRemnants() throws {
    let carving = Carving("default.isar", try fixture(3).slice(upTo: 3000))
    #expect(!carving.sink.damage.isEmpty)
    #expect(carving.sink.hasRecords)
    #expect(carving.records.allSatisfy { $0.state == .live })
  }

  @Test(arguments: [3, 4]) func survivesDamage(version: Int) throws {
    try expectSurvivesDamage("isar", sample: fixture(version), rounds: 300)
  }
}
