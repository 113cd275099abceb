import ResidueKit

/// A command-line option with its help text. ``OptionGroup`` says under which heading the help lists it.
package struct Option: Sendable, Hashable {
  /// The name with its leading dashes, such as `--json`.
  package let name: String
  /// The name of the value in the help, such as `FILE`. It is nil for an option that takes no value.
  let placeholder: String?
  let kind: ArgumentKind
  let repeats: Bool
  let isRequired: Bool
  let help: String

  package init(
    _ name: String, _ placeholder: String? = nil, kind: ArgumentKind = .text, repeats: Bool = false,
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

  /// Compares names only, so that a command can give `--reveal` its own help text and `has(.reveal)` still works.
  package static func == (left: Option, right: Option) -> Bool { left.name == right.name }

  package func hash(into hasher: inout Hasher) { hasher.combine(name) }
}

extension Option {
  static let canaries: Option = .init(
    "--canaries", "FILE", kind: .path, repeats: true,
    help: "Search for the canaries in this file, which has label=value lines or one JSON object.")
  static let canary: Option = .init(
    "--canary", "LABEL=VALUE", repeats: true,
    help: "Search for a canary: a value that was typed into the app and must not reach the disk.")
  static let control: Option = .init(
    "--control", "LABEL", repeats: true,
    help: "Expect the app to store this canary, as proof that the test ran. If it is not found, exit with 3.")
  static let noControl: Option = .init(
    "--no-control",
    help: "Do not require the control canary, because this step comes before the app stores it.")
  static let part: Option = .init(
    "--part", "NAME",
    help: "Name the step, test or shard that this scan covers, for merge. Default: the evidence's name.")
  package static let app: Option = .init(
    "--app", "ID", repeats: true,
    help: "Read only this app, with its app groups and plug-ins. ID is a bundle id or a glob.")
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
    help: "Also audit this Keychain export: objection's JSON, a decrypted or UFED plist, or a database.")
  static let valuesFrom: Option = .init(
    "--values-from", "PATH", kind: .path, repeats: true,
    help: "Search for the tokens and personal data that appear in this HAR file, or in other evidence.")
  static let noOCR: Option = .init(
    "--no-ocr",
    help: "Do not read the text in snapshots and pictures. A snapshot that shows content becomes a gap."
  )
  static let ocrLanguage: Option = .init(
    "--ocr-language", "LANG",
    help: "Read snapshots and pictures in these tesseract languages, as in eng+deu. Default: eng.")
  static let pictures: Option = .init(
    "--pictures", "WHICH", kind: .choice(PictureReading.allCases.map(\.rawValue)),
    help:
      "Choose auto, all or none. The default, auto, reads up to 1,000 pictures of each container that seem to show text or a barcode."
  )
  static let jobs: Option = .init(
    "--jobs", "N", help: "Use this many worker processes. Default: one for each core.")

  static let json: Option = report("--json", "JSON")
  static let html: Option = report("--html", "one self-contained HTML page")
  static let sarif: Option = report("--sarif", "SARIF 2.1.0")
  static let junit: Option = report("--junit", "JUnit XML")
  static let markdown: Option = report(
    "--markdown", "Markdown: the whole report, or a pull request's comment in a comparison")
  static let source: Option = .init(
    "--source", "FOLDER", kind: .path,
    help: "Point each finding to its line in the app's source code, which is in this folder.")
  static let reveal: Option = .init(
    "--reveal", help: "Show the found values and the snapshots. The reports are then readable only by you.")
  static let partial: Option = .init(
    "--partial",
    help: "Show each found value's length. If it has 12 characters or more, also show the first and last two."
  )
  static let omitClean: Option = .init(
    "--omit-clean", help: "Shorten the JSON report by leaving out most files that have no finding.")
  static let embedSnapshots: Option = .init(
    "--embed-snapshots",
    help: "Put the app-switcher snapshots in the reports. They are not masked, so they can show secrets.")
  package static let quiet: Option = .init("--quiet", help: "Print errors only.")

  static let failOn: Option = .init(
    "--fail-on", "LEVEL", kind: .choice(Severity.allCases.map(\.rawValue) + ["never"]),
    help:
      "Exit with 1 for a finding of this severity or higher: info, low, medium, high, critical or never. Default: medium, or low for a logout."
  )
  package static let allowGaps: Option = .init(
    "--allow-gaps", help: "Exit with 0 instead of 3 when something could not be read or needs review.")
  static let baseline: Option = .init(
    "--baseline", "REPORT", kind: .path, repeats: true,
    help: "Fail only on findings that are new or have grown since this JSON report."
  )
  static let updateBaseline: Option = .init(
    "--update-baseline",
    help:
      "Remove fixed findings from the baseline, and record where others moved. New findings are never added."
  )
  static let retest: Option = .init(
    "--retest", help: "Say whether each issue of OLD is fixed, and fail while one is still open.")
  static let mapApp: Option = .init(
    "--map-app", "OLD=NEW", repeats: true,
    help: "Treat the bundle ids OLD and NEW as one app, as for a debug and a release build.")

  static let help: Option = .init("--help", help: "Show this help.")

  static let searching: [Option] = [
    .canaries, .canary, .control, .valuesFrom, .app, .systemVolume, .passwordFile, .realmKeyFile, .keychain,
    .noOCR, .ocrLanguage, .pictures, .jobs,
  ]
  static let reporting: [Option] = [
    .json, .html, .sarif, .junit, .markdown, .source, .reveal, .partial, .embedSnapshots, .omitClean, .quiet,
  ]
  static let gating: [Option] = [.config, .failOn, .allowGaps, .mapApp]
  static let baselines: [Option] = [.baseline, .updateBaseline]
  /// Every option of `scan` except `--help`.
  package static let scanning: [Option] = searching + [.part, .noControl] + reporting + gating + baselines

  private static func report(_ name: String, _ what: String) -> Option {
    Option(name, "FILE", kind: .path, help: "Write \(what). Give - for standard output.")
  }
}
