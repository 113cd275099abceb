import ResidueModel

/// Limits the decoded bytes and the matches of one file, and collects the reasons why parts of the file were
/// not read.
///
/// The allowance of bytes grows with the file's size, and stops a decompression bomb. Reaching any limit is
/// recorded as a gap.
final class Budget {
  /// The fixed cost in bytes of each layer, so that an endless series of empty layers also exhausts the
  /// budget.
  private static let costOfLayer: Int = 64
  /// The most matches that may be made between calls to ``resetMatches()``. This is more than a file may
  /// keep, because repeated passes over the same bytes make duplicates that are dropped later.
  private static let mostMatches: Int = Limits.findings * 2

  @exclusivity(unchecked) private var bytes: Int = 0
  @exclusivity(unchecked) private var matches: Int = 0
  /// The number of problems recorded so far, across all files. See ``Walker/sideEffectCount``.
  @exclusivity(unchecked) private(set) var problemCount: Int = 0
  private(set) var problems: ReadErrors = .init()

  var isSpent: Bool { bytes < 0 }
  var remaining: Int { max(bytes, 0) }

  func begin(size: Int) {
    bytes = Limits.decodedBytes.base
    problems = ReadErrors()
    extend(forSize: size)
  }

  func extend(forSize size: Int) {
    if !isSpent { bytes += min(size, 1 << 40) * Limits.decodedBytes.perByte }
  }

  /// Charges `count` decoded bytes. Returns false and records a gap if the file's allowance is used up.
  func spend(_ count: Int) -> Bool {
    bytes -= min(count, 1 << 50) + Self.costOfLayer
    guard isSpent else { return true }
    bytes = -1
    giveUp(.limit("decoded bytes per file"))
    return false
  }

  /// Restarts the count of matches. Call this once the earlier matches have been handed over.
  func resetMatches() { matches = 0 }

  /// Counts one more match. Returns false and records a gap if there are too many.
  func admitsMatch() -> Bool {
    matches += 1
    if matches > Self.mostMatches { giveUp(.limit("findings per file")) }
    return matches <= Self.mostMatches
  }

  func giveUp(_ problem: FormatError) {
    problemCount += 1
    problems.add(problem)
  }

  /// Records `problem` as a gap, but ignores damage where it is expected: in deleted data, in a value that
  /// may have decoded by chance, and in a fragment cut out of unknown bytes. Reaching a limit is always a
  /// gap.
  func giveUp(_ problem: FormatError, in context: Context) {
    if problem.isLimit || !(context.isGuess || context.isFragment) { giveUp(problem) }
  }
}
