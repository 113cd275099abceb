import ResidueCarvers
import ResidueEvidence
import ResidueFormats

/// A scan of a container, a device image, an archive, a backup or one file.
///
/// ```swift
/// var scan = Scan(path: "Bank.xcappdata")
/// scan.canaries = [try Canary(label: "password", value: typedPassword)]
/// let report = try scan.run()
/// #expect(report.findings(atLeast: .medium).isEmpty && report.coverage.gaps.isEmpty)
/// ```
public struct Scan {
  /// The test values that were typed into the app. The scan reports them wherever they are stored.
  public var canaries: [Canary] {
    get { options.canaries }
    set { options.canaries = newValue }
  }
  package var options: ScanOptions
  /// Custom carvers for your own file formats. They are offered each file before the built-in carvers.
  public var carvers: [any Carver] = []
  /// The settings from `residue.json`, such as custom rules and accepted findings. Setting this property does
  /// not apply the canary file or `failOn`; ``init(path:configurationFile:carvers:)`` does.
  package var configuration: Configuration?
  /// Supplies the password of an encrypted backup. It is called once, and only if the evidence is encrypted.
  package var password: () throws -> String? = { nil }
  /// A callback for progress, called periodically on the thread that runs the scan.
  package var progress: ((ScanProgress) -> Void)?
  /// A closure that cancels the scan by returning true, such as `{ Task.isCancelled }`.
  ///
  /// It is called several times a second on the thread that runs the scan. After it returns true, the files
  /// being read are finished and ``run()`` throws `CancellationError`.
  public var isCancelled: () -> Bool = { false }

  /// Whether to read files in worker processes, so that a trap or a hang loses only one file. Forking is safe
  /// only in a single-threaded process.
  package var usesWorkerProcesses: Bool = false

  /// Creates a scan of the evidence at `path`, with the same defaults as the `scan` command.
  public init(path: String) { options = ScanOptions(path: path) }

  /// Runs the scan and returns its report. A damaged file does not throw: it becomes a gap in the report.
  ///
  /// - Throws: ``UsageError`` if the scan cannot start, for example because the evidence cannot be opened, or
  ///   `CancellationError` if ``isCancelled`` returns true.
  public func run() throws -> Report {
    let started = Timestamp.now
    guard controlLabels.isSubset(of: canaries.map(\.label)) else {
      let labels = Set(canaries.map(\.label)).sorted().joined(separator: ", ")
      throw UsageError("a control must be the label of one of the canaries; the labels are: \(labels)")
    }
    let builder = try readEvidence().builder
    var report = builder.report(startedAt: started)
    describePart(in: &report, by: builder.printer)
    configuration?.recordMarks(in: &report)
    return report
  }

  /// Scans the files, and returns the plan that was run and a builder that has the results.
  func readEvidence() throws -> (plan: WorkPlan, builder: ReportBuilder) {
    let (plan, order) = try makePlanAndOrder()
    var batch = try Schedule(plan, order: order, of: self).run()
    plan.excuseHarmlessDamage(in: &batch.results)
    return (plan, ReportBuilder(scan: self, plan: plan, results: batch))
  }

  /// Lists the apps and other containers in the evidence, without scanning them.
  ///
  /// An unidentified container comes with a guess from its files, such as "perhaps com.example.bank".
  package func listApps() throws -> [(app: App, suggestion: String?)] {
    let evidence = try openEvidence()
    let printer = Printer(Scrubber(detector: Detector(canaries: canaries)))
    var report = Report()
    report.apps = AppSummaries.all(
      evidence, scope: try scope(in: evidence, withSystemVolume: true), printer: printer)
    configuration?.nameApps(in: &report)
    let suggestions = AppSummaries.suggestions(in: evidence, printer: printer)
    return report.apps.map { ($0, suggestions[$0.id]) }
  }

  private func scope(in evidence: Evidence, withSystemVolume: Bool) throws(UsageError) -> ScanScope {
    try ScanScope(
      options.apps, names: configuration?.appNames ?? [:], withSystemVolume: withSystemVolume, in: evidence)
  }

  /// The descriptors of the custom and built-in carvers. A custom carver replaces a built-in one with its id.
  package var allCarvers: [CarverDescriptor] {
    var seen: Set<String> = []
    return (carvers + BuiltInCarvers.all).map(\.descriptor).filter { seen.insert($0.id).inserted }
  }

  /// The built-in rules, the rules that custom carvers declare and the configuration's rules, at the
  /// configured severities.
  package var allRules: [Rule] { (configuration?.rules ?? Rule.builtIn).adding(factsOf: carvers) }

  /// Decodes the contents of a Realm key file, which has 64 bytes in hex, in base64 or raw.
  package static func realmKey(fromFile file: Bytes) throws(UsageError) -> Bytes {
    let text = Bytes(UserTextFile.utf8(file).filter { !$0.isSpace })
    let decodings = [
      file, Hex.decode(text.slice(from: text.hasPrefix("0x") ? 2 : 0)), Base64.decode(text), file.trimmed,
    ]
    guard let key = decodings.compactMap(\.self).first(where: { $0.count == RealmCipher.keySize }) else {
      throw UsageError("a Realm key is 64 bytes: give it as 128 hex digits, as base64 or raw")
    }
    return key
  }

  /// The labels of the control canaries, from the options or else from the configuration.
  var controlLabels: Set<String> { Set(options.controls ?? configuration?.controls ?? []) }

  /// Opens the evidence, reads its Keychain and lists the files to scan. `extract` passes the evidence that
  /// it has already opened, and gets a plan with full-size pictures and no OCR.
  func makePlan(extracting opened: Evidence? = nil) throws -> WorkPlan {
    let evidence = try opened ?? openEvidence()
    let isExtracting = opened != nil
    var carving = CarvingOptions()
    carving.ocrLanguage = isExtracting ? nil : options.ocrLanguage
    carving.pictures = isExtracting ? .fullSize : options.reveal || options.embedSnapshots ? .preview : .none
    carving.isExtracting = isExtracting
    carving.pictureReading = options.pictures
    let scope = try self.scope(in: evidence, withSystemVolume: options.readsSystemVolume)
    carving.apps = evidence.appDirectory(selected: scope.ids)
    let detector = Detector(
      rules: allRules, canaries: canaries, carvers: carvers + BuiltInCarvers.all, options: carving,
      listsEveryLocation: options.listsEveryLocation, usesCaches: options.usesCaches,
      freshHashes: options.freshHashes, marks: configuration?.marks.compactMap(\.markedLocation) ?? [])
    let keychain = try KeychainAudit(
      evidence, exports: options.keychains, scope: scope, detector: detector)
    return WorkPlan(
      evidence: evidence, scope: scope, only: options.files,
      detector: detector.searching(for: options.known.added(to: keychain.known, by: detector.rules)),
      keychain: keychain, reveal: options.reveal, realmKeys: options.realmKeys,
      customCarverIDs: Set(carvers.map(\.descriptor.id)))
  }

  func openEvidence() throws -> Evidence {
    do { return try Evidence.open(options.path, password: password) } catch let error as EvidenceError {
      throw UsageError(error.description)
    }
  }
}

/// The progress of a running scan.
package struct ScanProgress: Sendable {
  /// The number of files read so far.
  package let files: Int
  /// The number of files that the scan will read in all.
  package let totalFiles: Int
  /// The number of bytes read so far.
  package let bytes: Int
}

extension [Rule] {
  /// Returns these rules plus a rule for each fact that the carvers can report, skipping ids already in use.
  func adding(factsOf carvers: [any Carver]) -> [Rule] {
    var ids = Set(map(\.id))
    return self + carvers.flatMap(\.descriptor.facts).filter { ids.insert($0.id).inserted }.map(Rule.init)
  }
}
