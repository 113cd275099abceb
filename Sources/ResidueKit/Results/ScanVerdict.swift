import ResidueReporting

/// Whether a scan or a comparison passes, as the command would judge it.
public struct ScanVerdict: Sendable, Equatable, CustomStringConvertible {
  /// The command's exit status: 0 if it passes, 1 for a leak, 3 if something could not be read or proved.
  public let exitCode: Int32
  /// The result in words. It holds no found value.
  public let description: String

  /// False for a leak, and also when what could not be read may hide one.
  public var passes: Bool { exitCode == 0 }

  init(_ verdict: Verdict) {
    exitCode = verdict.exitCode
    description = verdict.summary
  }
}
