import ResidueEssentials
import ResidueEvidence
import ResidueFormats
import ResidueKit
import ResiduePlatform

/// A scan's settings, gathered from the options, the environment and the configuration. The initialiser reads
/// each input file once, since a pipe cannot be read twice.
struct ScanSettings {
  private static let defaultConfiguration: String = "residue.json"

  let failOn: Severity?
  let configuration: Configuration?
  /// The paths of the input files, which a report must not overwrite.
  private(set) var inputs: [String] = []

  private let invocation: Invocation
  private let jobs: Int?
  private var canaries: [Canary] = []
  private let realmKeys: [Bytes]
  private let password: String?
  private(set) var known: ReferenceValues = .init()

  init(_ invocation: Invocation, evidence: [String]) throws {
    guard !invocation.has(.noOCR) || !invocation.has(.ocrLanguage) else {
      throw CommandError("--no-ocr and --ocr-language contradict each other")
    }
    self.invocation = invocation
    jobs = try invocation.number(.jobs, in: 1...256)
    let configurationFile =
      invocation.value(.config)
      ?? Self.configurationFile(for: invocation, evidence: evidence)
    configuration = try configurationFile.map {
      try Configuration(contentsOfFile: $0, carvers: invocation.program.carvers)
    }
    failOn =
      invocation.value(.failOn).map(Severity.init(rawValue:))
      ?? (invocation.command.options.contains(.fresh) ? .low : configuration?.failOn ?? .medium)
    realmKeys = try invocation.values(.realmKeyFile).map {
      try InputFile.parse($0, of: Option.realmKeyFile.name, Scan.realmKey(fromFile:))
    }
    password = try invocation.value(.passwordFile).map {
      try InputFile.parse($0, of: Option.passwordFile.name, Self.password)
    }
    inputs = [configurationFile, configuration?.canaryFile].compactMap { $0 }
    inputs += [.canaries, .valuesFrom, .passwordFile, .realmKeyFile].flatMap(invocation.values)
    if invocation.command.options.contains(.canary), !evidence.isEmpty { canaries = try readCanaries() }
    var known = ReferenceValues()
    for path in invocation.values(.valuesFrom) {
      try withScan(of: path) { scan in
        var scan = scan
        scan.options.apps = []
        scan.options.keychains = []
        scan.options.controls = []
        try scan.addValues(to: &known)
      }
    }
    self.known = known
  }

  /// Calls `body` with a scan of `path` that has these settings, and erases the progress bar afterwards.
  func withScan<Result>(of path: String, _ body: (Scan) throws -> Result) rethrows -> Result {
    let bar = ProgressBar(for: invocation)
    defer { bar.clear() }
    var scan = Scan(path: path)
    scan.canaries = canaries
    scan.options.controls = invocation.has(.control) ? invocation.values(.control) : nil
    scan.options.requiresControls = !invocation.has(.noControl)
    // A control canary is one that the app is expected to store. With `logout --no-control` it is an ordinary
    // canary instead, so it is a finding if it survives the logout.
    if invocation.has(.noControl), invocation.command.options.contains(.fresh) { scan.options.controls = [] }
    scan.options.part = invocation.value(.part)
    scan.options.apps = invocation.values(.app)
    scan.options.readsSystemVolume = invocation.has(.systemVolume)
    scan.options.reveal = invocation.has(.reveal)
    scan.options.partial = invocation.has(.partial)
    scan.options.embedSnapshots = invocation.has(.embedSnapshots)
    scan.options.allowGaps = invocation.has(.allowGaps)
    scan.options.ocrLanguage = invocation.has(.noOCR) ? nil : invocation.value(.ocrLanguage) ?? "eng"
    scan.options.pictures = invocation.value(.pictures).flatMap(PictureReading.init(rawValue:)) ?? .auto
    scan.options.failOn = failOn
    scan.options.jobs = jobs
    scan.carvers = invocation.program.carvers
    scan.configuration = configuration
    scan.options.realmKeys = realmKeys
    scan.options.keychains = invocation.values(.keychain)
    scan.addKnownValues(from: known)
    scan.usesWorkerProcesses = true
    scan.progress = { bar.show(files: $0.files, of: $0.totalFiles, bytes: $0.bytes) }
    scan.password = { [password] in
      bar.clear()
      let variable = ProcessInfo.processInfo.environment[EnvironmentVariable.backupPassword]
      return password ?? (variable == "" ? nil : variable)
        ?? PasswordPrompt.ask("Password of the backup \(path.withVisibleControls): ")
    }
    return try body(scan)
  }

  private static func configurationFile(for invocation: Invocation, evidence: [String]) -> String? {
    guard invocation.command.options.contains(.config), ResolvedPath.kind(of: defaultConfiguration) == .file
    else {
      return nil
    }
    // A `residue.json` inside the evidence is ignored, or an app could accept its own findings.
    guard !evidence.flatMap(Evidence.pathsRead).contains(where: ResolvedPath(".").isWithin) else {
      Console.remark(
        "./\(defaultConfiguration) is part of the evidence, so it is not used. To use it anyway, give --config."
      )
      return nil
    }
    return defaultConfiguration
  }

  private static func password(in saved: Bytes) -> String {
    let file = UserTextFile.utf8(saved)
    let ending = file.hasSuffix("\r\n") ? 2 : file.hasSuffix("\n") ? 1 : 0
    return file.slice(upTo: file.count - ending).string
  }

  private func readCanaries() throws -> [Canary] {
    let files =
      invocation.has(.canaries) ? invocation.values(.canaries) : configuration?.canaryFile.map { [$0] }
    let setting = invocation.has(.canaries) ? Option.canaries.name : "canaryFile"
    let stored = try (files ?? []).flatMap { try InputFile.parse($0, of: setting, Canary.parse(file:)) }
    let inherited = try EnvironmentVariable.canaries()
    return try stored + inherited + invocation.values(.canary).map(Canary.parse(argument:))
  }
}
