import ResidueCommand
import ResidueDevice
import ResidueModel

/// One run of a command that collects evidence from a device or Simulator. It handles what those commands
/// share: the destination, progress messages and `--scan`.
struct CollectionRun {
  let destination: String
  private let invocation: Invocation
  /// The scan to run after collecting, or nil without `--scan`.
  private let audit: Audit?

  /// Returns a command's own options, followed by `--udid`, `--scan` and the options of `residue scan`.
  static func options(_ own: [Option]) -> [Option] {
    own + [.udid, .scan] + Option.scanning.filter { !own.contains($0) }
  }

  /// Validates the scan's options up front, so that a mistake in them is not found only after an hour's
  /// backup.
  init(_ invocation: Invocation) throws {
    let usefulAlone: [Option] = [.quiet, .allowGaps] + invocation.requiredOptions
    try invocation.require(.scan, for: Option.scanning.filter { !usefulAlone.contains($0) })
    self.invocation = invocation
    destination = invocation[required: .outFolder]
    audit = invocation.has(.scan) ? try Audit(invocation, evidence: [destination]) : nil
  }

  func installedApp() throws -> (Device, InstalledApp) {
    let device = try Device(udid: invocation.value(.udid))
    let id = invocation[required: .installedApp]
    let apps = try InstalledApp.all(on: device)
    guard let app = apps.first(where: { $0.id == id }) else {
      let hint = Suggestion.nearest(to: id, among: apps.map(\.id)).map { "did you mean \($0)? " } ?? ""
      throw CommandError(
        "\(id) is not installed on the device; \(hint)'residue device apps' lists the installed apps")
    }
    return (device, app)
  }

  func showingProgress<Result>(_ body: (ProgressBar) throws -> Result) rethrows -> Result {
    let bar = ProgressBar(for: invocation)
    defer { bar.clear() }
    return try body(bar)
  }

  func remark(_ text: String) {
    if !invocation.has(.quiet) { Console.remark(text.withVisibleControls) }
  }

  func remarkOnFailures(in record: CollectionRecord) {
    for (path, reason) in record.failures.prefix(10) { remark("Not copied: \(path): \(reason).") }
  }

  /// Runs the scan and writes its report if `--scan` was given, and returns the exit status. Without a scan,
  /// the status depends on `isWhole`, which says whether everything was collected.
  func conclude(isWhole: Bool, scan: (Audit) throws -> Report) throws -> Int32 {
    if let audit { return try audit.conclude(with: scan(audit)) }
    return isWhole || invocation.has(.allowGaps) ? ExitStatus.passed : ExitStatus.incomplete
  }
}

extension Option {
  static let udid: Option = .init(
    "--udid", "UDID", help: "Use the device or simulator with this UDID. Needed when there are several.")
  static let scan: Option = .init(
    "--scan", help: "Scan what was collected and print the report. The options below apply to that scan.")
  static let installedApp: Option = .init(
    "--app", "ID", required: true, help: "The app's bundle id, such as com.example.bank.")
  static let seconds: Option = .init(
    "--seconds", "N", required: true, help: "Capture the log for this many seconds.")
  static let outFile: Option = .init(
    "--out", "FILE", kind: .path, required: true,
    help: "Write the log to this file, which must not exist yet.")
}
