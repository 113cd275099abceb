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
  /// Values that were typed into the app.
  public var canaries: [Canary] {
    get { options.canaries }
    set { options.canaries = newValue }
  }
  package var options: ScanOptions
  /// Your own carvers. They are offered each file before the built-in ones.
  public var carvers: [any Carver] = []
  /// Severity overrides, a team's own rules and accepted findings. ``init(path:configurationFile:carvers:)``
  /// also applies its canary file and threshold.
  package var configuration: Configuration?
  /// Gives the password of an encrypted backup. It is called once, and only for such a backup.
  package var password: () throws -> String? = { nil }
  /// Called now and then on the thread that runs the scan.
  package var progress: ((ScanProgress) -> Void)?
  /// Asked several times a second on the thread that runs the scan, so it may be `{ Task.isCancelled }`.
  /// Once it is true, the files in hand are finished and ``run()`` throws `CancellationError`.
  public var isCancelled: () -> Bool = { false }

  /// Forks workers so that a trap or a hang costs one file. Safe only in a process with one thread.
  package var usesWorkerProcesses: Bool = false

  /// Creates a scan with the command line's defaults.
  public init(path: String) { options = ScanOptions(path: path) }

  /// Runs the scan. A damaged file is a gap in the report, not an error.
  ///
  /// - Throws: ``UsageError`` when nothing could be audited.
  public func run() throws -> Report {
    let started = Timestamp.now
    guard controlLabels.isSubset(of: canaries.map(\.label)) else {
      throw UsageError(
        "a control is not the label of a canary; the labels are: \(Set(canaries.map(\.label)).sorted().joined(separator: ", "))"
      )
    }
    let builder = try readEvidence().builder
    var report = builder.report(startedAt: started)
    describePart(in: &report, by: builder.printer)
    configuration?.recordMarks(in: &report)
    return report
  }

  func readEvidence() throws -> (plan: WorkPlan, builder: ReportBuilder) {
    let (plan, order) = try makePlanAndOrder()
    var batch = try Schedule(plan, order: order, of: self).run()
    plan.excuseHarmlessDamage(in: &batch.results)
    return (plan, ReportBuilder(scan: self, plan: plan, results: batch))
  }

  /// The containers in the evidence, without scanning them.
  ///
  /// A nameless one comes with what its files suggest, such as "perhaps com.example.bank".
  package func listApps() throws -> [(app: App, suggestion: String?)] {
    let evidence = try openEvidence()
    let printer = Printer(Scrubber(detector: Detector(canaries: canaries)))
    var report = Report()
    report.apps = AppList.of(
      evidence, selection: try selection(in: evidence, withSystemVolume: true), printer: printer)
    configuration?.nameApps(in: &report)
    let suggestions = AppList.suggestions(in: evidence, printer: printer)
    return report.apps.map { ($0, suggestions[$0.id]) }
  }

  private func selection(in evidence: Evidence, withSystemVolume: Bool) throws(UsageError) -> Selection {
    try Selection(
      options.apps, names: configuration?.appNames ?? [:], withSystemVolume: withSystemVolume, in: evidence)
  }

  /// Your carvers and the built-in ones, one for each id.
  package var allCarvers: [CarverDescriptor] {
    var seen: Set<String> = []
    return (carvers + BuiltInCarvers.all).map(\.descriptor).filter { seen.insert($0.id).inserted }
  }

  /// The built-in rules, the facts of your carvers and the configuration's rules, with its severities.
  package var allRules: [Rule] { (configuration?.rules ?? Rule.builtIn).adding(factsOf: carvers) }

  /// Reads the content of a key file: 64 bytes as hex, as base64 or raw.
  package static func realmKey(fromFile file: Bytes) throws(UsageError) -> Bytes {
    let text = Bytes(TypedText.utf8(file).filter { !$0.isSpace })
    let readings = [
      file, Hex.decode(text.slice(from: text.hasPrefix("0x") ? 2 : 0)), Base64.decode(text), file.trimmed,
    ]
    guard let key = readings.compactMap(\.self).first(where: { $0.count == RealmCipher.keySize }) else {
      throw UsageError("a Realm key is 64 bytes: give it as 128 hex digits, as base64 or raw")
    }
    return key
  }

  var controlLabels: Set<String> { Set(options.controls ?? configuration?.controls ?? []) }

  func makePlan(extracting opened: Evidence? = nil) throws -> WorkPlan {
    let (evidence, isExtracting) = (try opened ?? openEvidence(), opened != nil)
    var carving = CarvingOptions()
    carving.ocrLanguage = isExtracting ? nil : options.ocrLanguage
    carving.pictures = isExtracting ? .fullSize : options.reveal || options.embedSnapshots ? .preview : .none
    carving.isExtracting = isExtracting
    carving.pictureReading = options.pictures
    let selection = try selection(in: evidence, withSystemVolume: options.readsSystemVolume)
    carving.apps = evidence.appDirectory(selected: selection.ids)
    let detector = Detector(
      rules: allRules, canaries: canaries, carvers: carvers + BuiltInCarvers.all, options: carving,
      listsEveryPlace: options.listsEveryPlace, usesCaches: options.usesCaches,
      freshHashes: options.freshHashes, marks: configuration?.marks.compactMap(\.place) ?? [])
    let keychain = try KeychainAudit(
      evidence, exports: options.keychains, selection: selection, detector: detector)
    return WorkPlan(
      evidence: evidence, selection: selection, only: options.files,
      detector: detector.searching(for: options.known.added(to: keychain.known, by: detector.rules)),
      keychain: keychain, reveal: options.reveal, realmKeys: options.realmKeys,
      plugIns: Set(carvers.map(\.descriptor.id)))
  }

  func openEvidence() throws -> Evidence {
    do { return try Evidence.open(options.path, password: password) } catch let error as EvidenceError {
      throw UsageError(error.description)
    }
  }
}

/// How far a scan has come.
package struct ScanProgress: Sendable {
  /// The files read so far.
  package let files: Int
  /// The files to read.
  package let totalFiles: Int
  /// The bytes read so far.
  package let bytes: Int
}

extension [Rule] {
  func adding(factsOf carvers: [any Carver]) -> [Rule] {
    var ids = Set(map(\.id))
    return self + carvers.flatMap(\.descriptor.facts).filter { ids.insert($0.id).inserted }.map(Rule.init)
  }
}
