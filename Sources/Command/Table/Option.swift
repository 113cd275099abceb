import ResidueKit

/// An option, declared once with its help.
package struct Option: Sendable, Hashable {
  /// With its dashes.
  package let name: String
  /// What stands for its value in help; nil for a switch.
  let placeholder: String?
  let kind: ValueKind
  let repeats: Bool
  let isRequired: Bool
  let help: String

  package init(
    _ name: String, _ placeholder: String? = nil, kind: ValueKind = .text, repeats: Bool = false,
    required: Bool = false, help: String
  ) {
    self.name = name
    self.placeholder = placeholder
    self.kind = kind
    self.repeats = repeats
    self.isRequired = required
    self.help = help
  }

  var synopsis: String { placeholder.map { "\(name) \($0)" } ?? name }

  var explanation: String { repeats ? help + " May be repeated." : help }

  /// By name, so that a command can word an option for itself and shared code still finds the value.
  package static func == (left: Option, right: Option) -> Bool { left.name == right.name }

  package func hash(into hasher: inout Hasher) { hasher.combine(name) }
}

extension Option {
  static let canaries: Option = .init(
    "--canaries", "FILE", kind: .path, repeats: true,
    help: "Search for the values in this file of label=value lines, or this JSON object.")
  static let canary: Option = .init(
    "--canary", "LABEL=VALUE", repeats: true, help: "Search for a value that was typed into the app.")
  static let control: Option = .init(
    "--control", "LABEL", repeats: true,
    help: "The app is meant to store this canary. If it is not found, the test did not run: exit 3.")
  static let noControl: Option = .init(
    "--no-control",
    help: "Require no control, since this step comes before the app stores one. A control is still no leak.")
  static let part: Option = .init(
    "--part", "NAME",
    help: "Name this scan within its run, for merge: a step, a test or a shard. Default: the source's name.")
  package static let app: Option = .init(
    "--app", "ID", repeats: true, help: "Take only this app, with its groups and plug-ins. ID may be a glob.")
  static let systemVolume: Option = .init(
    "--system-volume", help: "In a device image, also read iOS's read-only volume, where no app can write.")
  static let config: Option = .init(
    "--config", "FILE", kind: .path,
    help: "Read settings from this file. Default: ./residue.json, if present.")
  static let passwordFile: Option = .init(
    "--password-file", "FILE", kind: .path, help: "Open an encrypted backup with the password in this file.")
  static let realmKeyFile: Option = .init(
    "--realm-key-file", "FILE", kind: .path, repeats: true,
    help: "Open encrypted Realms with the key in this file: hex, base64 or 64 raw bytes.")
  static let keychain: Option = .init(
    "--keychain", "FILE", kind: .path, repeats: true,
    help: "Audit this Keychain too: objection's JSON, a decrypted or UFED plist, or a database.")
  static let valuesFrom: Option = .init(
    "--values-from", "PATH", kind: .path, repeats: true,
    help: "Search for what the rules find in this HAR file, or in anything that scan takes.")
  static let noOCR: Option = .init(
    "--no-ocr",
    help: "Read no snapshot or picture. A snapshot with anything to read becomes a gap; pictures are counted."
  )
  static let ocrLanguage: Option = .init(
    "--ocr-language", "LANG",
    help: "Read snapshots and pictures in these tesseract languages, as in eng+deu. Default: eng.")
  static let pictures: Option = .init(
    "--pictures", "WHICH", kind: .choice(PictureReading.allCases.map(\.rawValue)),
    help:
      "Read all pictures, none, or with auto up to 1,000 per container that look like text or a code. Default: auto."
  )
  static let jobs: Option = .init("--jobs", "N", help: "Use this many workers. Default: one for each core.")

  static let json: Option = report("--json", "JSON")
  static let html: Option = report("--html", "one self-contained HTML page")
  static let sarif: Option = report("--sarif", "SARIF 2.1.0")
  static let junit: Option = report("--junit", "JUnit XML")
  static let markdown: Option = report("--markdown", "Markdown, for a pull request or a ticket")
  static let source: Option = .init(
    "--source", "FOLDER", kind: .path,
    help: "Find where each key, file name or log statement is written in the app's code.")
  static let reveal: Option = .init(
    "--reveal", help: "Put the found values and the snapshots in the reports. Only you can read the files.")
  static let partial: Option = .init(
    "--partial",
    help: "Show a found value's length in excerpts and, from 12 characters, its first and last two.")
  static let omitClean: Option = .init(
    "--omit-clean", help: "Leave most clean files out of the JSON report. It still serves as a baseline.")
  static let embedSnapshots: Option = .init(
    "--embed-snapshots", help: "Put the snapshots in the reports. A picture can show secrets.")
  package static let quiet: Option = .init("--quiet", help: "Print errors only.")

  static let failOn: Option = .init(
    "--fail-on", "LEVEL", kind: .choice(Severity.allCases.map(\.rawValue) + ["never"]),
    help: "Exit 1 at or above this severity: info, low, medium, high, critical or never. Default: medium.")
  package static let allowGaps: Option = .init(
    "--allow-gaps", help: "Exit 0, not 3, when something could not be read or needs review.")
  static let baseline: Option = .init(
    "--baseline", "REPORT", kind: .path, repeats: true,
    help: "Fail only on what is new or has grown since this JSON report."
  )
  static let updateBaseline: Option = .init(
    "--update-baseline",
    help:
      "Rewrite the baseline without what is fixed, and with what moved at its new place. It admits no new finding."
  )
  static let retest: Option = .init(
    "--retest", help: "Say whether each issue of OLD is fixed, and fail while one is still open.")
  static let mapApp: Option = .init(
    "--map-app", "OLD=NEW", repeats: true, help: "Compare the app with id OLD to the one with id NEW.")

  static let help: Option = .init("--help", help: "Show this help.")

  static let searching: [Option] = [
    .canaries, .canary, .control, .valuesFrom, .app, .systemVolume, .passwordFile, .realmKeyFile, .keychain,
    .noOCR,
    .ocrLanguage,
    .pictures, .jobs,
  ]
  static let reporting: [Option] = [
    .json, .html, .sarif, .junit, .markdown, .source, .reveal, .partial, .embedSnapshots, .omitClean, .quiet,
  ]
  static let gating: [Option] = [.config, .failOn, .allowGaps, .mapApp]
  static let baselines: [Option] = [.baseline, .updateBaseline]
  /// All that `scan` takes.
  package static let scanning: [Option] = searching + [.part, .noControl] + reporting + gating + baselines

  private static func report(_ name: String, _ what: String) -> Option {
    Option(name, "FILE", kind: .path, help: "Write \(what); - is standard output.")
  }
}

enum EnvironmentVariable {
  static let canaryPrefix: String = "RESIDUE_CANARY_"
  static let backupPassword: String = "RESIDUE_BACKUP_PASSWORD"
  static let noColor: String = "NO_COLOR"

  static let meanings: [(term: String, text: String)] = [
    (canaryPrefix + "<LABEL>", "A canary. Its label is the rest of the name, in lower case."),
    (backupPassword, "An encrypted backup's password, unless --password-file is given."),
    ("RESIDUE_SECONDS_PER_FILE", "The time that a file gets before it becomes a gap. Default: 200."),
    (noColor, "Turns colour off, unless empty."),
  ]
}
