import Testing

@testable import ResidueCommand

struct ProgressTests {
  @Test func theBarTellsFilesBytesRateAndTimeLeft() {
    let facts = ProgressBar.facts(files: 25, of: 100, bytes: 60_000_000, seconds: 30)
    #expect(
      ProgressBar.line(facts, fraction: 0.25, secondsLeft: 120)
        == "[####------------]  25/100 files  60.0 MB  2.0 MB/s  2 min left")
    #expect(ProgressBar.line(["a"], fraction: nil, secondsLeft: 45) == "a  45 s left")
    #expect(ProgressBar.facts(files: 1, of: 0, bytes: 0, seconds: 0) == ["1 file", "0.0 kB"])
  }

  @Test func thereIsNoEstimateWithoutABasis() {
    var estimate = TimeLeft()
    let steps: [(done: Double, total: Double, time: Double, left: Int?)] = [
      (0, 1000, 0, nil), (50, 1000, 1, nil), (250, 1000, 50, 180), (1000, 1000, 200, nil),
      // The pictures that follow the files have a pace of their own.
      (1000, 1200, 200, nil), (1001, 1200, 205, nil), (1100, 1200, 240, 40), (5, 0, 241, nil),
      (9, 0, 250, nil),
    ]
    for step in steps {
      #expect(estimate.update(done: step.done, of: step.total, at: step.time) == step.left)
    }
  }

  @Test func theEstimateCountsDownThroughBurstsAndStalls() {
    var estimate = TimeLeft()
    // In each ten seconds, the work stands still for four. It ends after 300.
    let shown = (0..<3000).map { (tick: Int) -> Int? in
      let done: Int = tick / 100 * 60 + min(tick % 100, 60)
      return estimate.update(done: Double(done), of: 1800, at: Double(tick) / 10)
    }
    let settled = shown.dropFirst(400).compactMap(\.self)
    #expect(settled == settled.sorted(by: >))
    #expect(shown[1500] == 180)
    #expect(settled.last == 5)
  }

  @Test func theEstimateRisesWhenTheWorkSlowsForGood() {
    var estimate = TimeLeft()
    let shown = (0...100).map {
      estimate.update(done: Double(min($0, 10) * 49 + $0), of: 1000, at: Double($0))
    }
    #expect(shown[10] == 10)
    #expect(shown[100] ?? 0 >= 40)
  }
}
