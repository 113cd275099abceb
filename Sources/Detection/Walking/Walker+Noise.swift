import ResidueFormats
import ResidueModel

/// Counts long runs of random-looking bytes that nothing could decode, so that their file is not reported as
/// fully read.
extension Walker {
  /// Records the random-looking runs in `bytes` as one unread part of the file, unless they are expected
  /// there. `opened` lists the ranges that are already accounted for, which are skipped.
  func countNoise(in bytes: Bytes, isText: Bool, besides opened: [Range<Int>] = [], _ context: Context) {
    guard bytes.count >= NoiseRuns.minimumLength, context.countsNoise, !ledger.isInBundle else { return }
    var runs: [Range<Int>] = []
    var start = 0
    for range in opened.sorted(by: { $0.lowerBound < $1.lowerBound }) + [bytes.count..<bytes.count] {
      let between = bytes.slice(upTo: range.lowerBound).slice(from: start)
      runs += NoiseRuns.ranges(in: between, orCharacters: isText).map {
        $0.lowerBound + start..<$0.upperBound + start
      }
      start = max(start, range.upperBound)
    }
    // Any run after the signature of a picture or a recording may belong to that picture or recording.
    runs = Array(runs.prefix { !ExpectedNoise.isMedia(before: $0, in: bytes) })
    runs.removeAll { ExpectedNoise.isCertificateOrKey(around: $0, in: bytes) }
    guard let first = runs.first, case let size = runs.reduce(0, { $0 + $1.count }),
      !isNoiseExpected(ofSize: size, context)
    else { return }
    ledger.recordUnread(
      UnreadContentLedger.Item(size: size, sample: bytes.slice(first).slice(upTo: 512)),
      as: Decryptors.mayBeCiphertext(bytes) ? .sealedPart : .opaquePart)
  }

  /// Returns whether random bytes are normal at the current location: in an HTTP header, a cookie, a cache or
  /// a token.
  private func isNoiseExpected(ofSize size: Int, _ context: Context) -> Bool {
    let path = Bytes(utf8: position.filePath())
    if locator.isInHTTP(context) || ExpectedNoise.isCache(path) { return true }
    guard size <= ExpectedNoise.longestToken else { return false }
    // Uses the last two keys, because a keyed archive may add a key of its own, as in `token › NS.data`.
    let names = locator.keyPath.filter { $0.kind != .index }.suffix(2).map { Bytes(utf8: $0.text) }
    let lead = position.origin.map { $0.text.slice(upTo: $0.range.lowerBound) } ?? Bytes()
    return ExpectedNoise.isToken(
      named: names.isEmpty ? path.parts(separatedBy: "/").suffix(1) : names, after: lead)
  }
}

extension Context {
  /// Whether random-looking runs are counted as not read. Runs in deleted data are not counted, because a
  /// fragment may be part of a picture whose header is gone.
  fileprivate var countsNoise: Bool { isProfiled && !mode.isRemnant && !mode.isCarved && !mode.expectsNoise }
}
