import Foundation
import ParserHarness
import ResidueModel
import Testing

/// Feeds a fuzz target truncated and corrupted copies of a valid sample. A trap ends the test run.
///
/// `scripts/fuzz` sets RESIDUE_SEED_CORPUS to collect the samples as its starting corpus.
func expectSurvivesDamage(
  _ name: String, sample: Bytes, rounds: Int = 100, sourceLocation: SourceLocation = #_sourceLocation
) throws {
  let target = try #require(ParserTarget.named(name), sourceLocation: sourceLocation)
  #expect(throws: Never.self, sourceLocation: sourceLocation) { try target.run(sample) }
  if let corpus = ProcessInfo.processInfo.environment["RESIDUE_SEED_CORPUS"] {
    try FileManager.default.createDirectory(atPath: "\(corpus)/\(name)", withIntermediateDirectories: true)
    try Data(sample).write(to: URL(fileURLWithPath: "\(corpus)/\(name)/seed-\(sample.count)"))
  }
  var random = SeededRandom(UInt64(sample.count))
  for round in 0..<rounds {
    var damaged = Array(sample)
    if round % 3 == 0 {
      damaged.removeLast(random.int(1..<damaged.count + 1))
    } else {
      for _ in 0..<random.int(1..<6) {
        damaged[random.int(0..<damaged.count)] = [0, 0xFF, UInt8(random.int(0..<256))][random.int(0..<3)]
      }
    }
    do { try target.run(Bytes(damaged)) } catch {
      #expect(error is FormatError, "round \(round)", sourceLocation: sourceLocation)
    }
  }
}
