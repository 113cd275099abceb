import Foundation
import ResidueKit
import Testing

struct PictureJobTests {
  /// Counts how often its file is carved.
  private final class AlbumCarver: Carver, @unchecked Sendable {
    let descriptor = CarverDescriptor(id: "album", claims: [.magic("ALBM")])
    private(set) var readings = 0

    func carve(_ file: Artifact, into sink: RecordSink) throws {
      readings += 1
      let picture = try file.bytes().slice(from: 4)
      try sink.emit(
        Record(identity: ["photos"], fields: [Field("front", bytes: picture), Field("copy", bytes: picture)]))
    }
  }

  @Test(.enabled(if: CommandRunner.isInstalled("tesseract")))
  func aPictureInAStoreIsReadWithoutReadingTheStoreAgain() throws {
    let folder = CommandRunner.sample(
      "leaky-v1/Library/SplashBoard/Snapshots/sceneID_com.example.bank-default")
    let name = try #require(FileManager.default.contentsOfDirectory(atPath: folder).first)
    let picture = Bytes(try Data(contentsOf: URL(fileURLWithPath: "\(folder)/\(name)")))
    let carver = AlbumCarver()
    let report = try scan(["Documents/album": Bytes(joining: ["ALBM", picture])]) { $0.carvers = [carver] }
    let places = Set(
      report.findings.flatMap(\.occurrences).filter { $0.trail.contains("ocr") }.map(\.location))
    #expect(places == ["photos › front › text", "photos › copy › text"])
    #expect(carver.readings == 1)
    #expect(report.coverage.notRead == [])
  }
}
