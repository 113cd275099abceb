import Foundation
import NotesCarver
import ResidueKit
import Testing

/// Scans a temporary app container that holds one note, as a UI test might leave it after typing the canary.
private func scanContainer(withNote body: String) throws -> Report {
  let container = FileManager.default.temporaryDirectory.appendingPathComponent(UUID().uuidString)
  let documents = container.appendingPathComponent("Documents")
  try FileManager.default.createDirectory(at: documents, withIntermediateDirectories: true)
  defer { try? FileManager.default.removeItem(at: container) }
  let note = Array("NOTE\u{4}bank".utf8) + [UInt8(body.utf8.count)] + body.utf8.reversed()
  try Data(note).write(to: documents.appendingPathComponent("notes.bin"))

  var scan = Scan(path: container.path)
  scan.canaries = [try Canary(label: "password", value: "Fake-Horse-7")]
  scan.carvers = [NotesCarver()]
  return try scan.run()
}

@Test func noLeaks() throws {
  let report = try scanContainer(withNote: "Call the bank on Monday")
  #expect(report.findings(atLeast: .medium).isEmpty)
  #expect(report.coverage.gaps.isEmpty)
  #expect(report.artifacts.map(\.records) == [1])
}

@Test func aLeakInANoteIsFound() throws {
  let finding = try #require(scanContainer(withNote: "It is Fake-Horse-7").findings.first)
  #expect(finding.canary == "password")
  #expect(finding.occurrences.map(\.location) == ["bank › body"])
}
