/// The result of a scan. It holds no found value unless the scan was asked to reveal them.
public struct Report: Codable, Sendable, Equatable {
  package static let currentSchemaVersion: Int = 1

  /// The version of the JSON form.
  public package(set) var schemaVersion: Int = Report.currentSchemaVersion
  /// What wrote the report.
  public package(set) var tool: Tool = .init()
  /// The heading that the configuration gives the report.
  public package(set) var title: String?
  /// The lines that the configuration puts on the cover, in its order.
  package var engagement: [CoverLine]?
  /// The command that wrote the report, without any value that was typed into it.
  package var command: String?
  /// The tester's own results from the configuration, by MASTG id.
  package var testerResults: [String: TesterResult]?
  /// What was scanned: one source, or after a merge one for each part of the run.
  @Printable(joining: []) public var sources: [SourceDescription]
  /// What was looked for.
  public package(set) var options: SearchDescription = .init()
  /// The containers that were scanned, third-party ones first.
  public package(set) var apps: [App] = []
  /// The leaks, worst first.
  public package(set) var findings: [Finding] = []
  /// The files that a carver read, and any other file with a finding.
  public package(set) var artifacts: [ArtifactSummary] = []
  /// How many clean files ``artifacts`` leaves out, in a report that was written with `--omit-clean`.
  public package(set) var omittedArtifacts: Int?
  /// What was and was not read.
  public package(set) var coverage: Coverage = .init()
  /// Things to know that are neither findings nor gaps, such as a stale accepted finding.
  @Printable(joining: []) public var notes: [String]
  /// Those of ``notes`` that are more than a text. Write both through ``printedNotes``.
  @Printable(nil) package var noteDetails: [Note]?
  /// The labels of the canaries that the Keychain holds, which is no leak.
  public package(set) var canariesInKeychain: [String]?
  /// The labels of the canaries that no capture given with `--values-from` holds, so nothing shows that they were typed.
  public package(set) var canariesNotInCapture: [String]?
  /// The labels of the controls that were not found, which shows that the test did not run.
  public package(set) var missingControls: [String]?
  /// The kinds of store that the carvers read.
  package var stores: [StoreKind]?

  package init() {}

  package var isOfLogout: Bool { options.logout == true }

  /// The findings at or above `threshold` that the configuration does not accept.
  public func findings(atLeast threshold: Severity) -> [Finding] {
    findings.filter { $0.severity >= threshold && $0.accepted == nil }
  }

  /// The labels of the canaries that were searched for and are in no finding.
  public var canariesNotFound: [String] {
    let found = Set(findings.compactMap(\.canary))
    return options.canaries.filter { !found.contains($0) }
  }
}

/// The program that wrote a report.
public struct Tool: Codable, Sendable, Equatable {
  /// Always `residue`.
  public package(set) var name: String = "residue"
  /// Its release. A merged report has that of its oldest shard, which decides how it is compared.
  public package(set) var version: String = "1.3.0"

  package init() {}
}

/// Where evidence came from, for chain of custody.
public struct SourceDescription: Codable, Sendable, Hashable {
  /// `container`, `xcappdata`, `bundle`, `folder`, `simulator`, `image`, `backup` or `file`.
  public package(set) var kind: String
  /// The last component of its path.
  public package(set) var name: String
  /// `folder`, `file`, `zip`, `tar` or `compressed tar`.
  public package(set) var packaging: String
  /// The model, such as `iPhone9,3`, where the source says.
  public package(set) var device: String?
  /// The version of iOS, where the source says.
  public package(set) var iosVersion: String?
  /// Whether it is an encrypted backup.
  public package(set) var encrypted: Bool = false
  /// When the scan began, in ISO 8601.
  public package(set) var scannedAt: String = ""
  /// The name that `--part` gave this scan within its run, masked as ``name`` is.
  public package(set) var part: String?
  /// In a merged report: the labels of the controls that this part was scanned for, and does not hold.
  public package(set) var missingControls: [String]?

  /// What ``Finding/seenIn`` calls it: its ``part``, or else its ``name``.
  public var partName: String { part ?? name }

  package init(kind: SourceKind, name: String, packaging: String) {
    self.kind = kind.rawValue
    self.name = name
    self.packaging = packaging
  }
}

/// What a scan looked for. A diff needs it to tell "fixed" from "not searched".
public struct SearchDescription: Codable, Sendable, Equatable {
  /// The canaries' labels, never their values.
  public package(set) var canaries: [String] = []
  /// The labels of the canaries that the app is meant to store. They are not among ``canaries``.
  public package(set) var controls: [String]?
  /// The names of the sources whose values were searched for.
  public package(set) var valuesFrom: [String]?
  /// True if `logout` wrote the report, which then lists only those values and the canaries.
  package var logout: Bool?
  /// The ids of the rules that ran.
  public package(set) var rules: [String] = []
  /// Those of ``rules`` that the configuration or a plug-in carver added.
  package var customRules: [String]?
  /// The ids of the marks that made a key or column a finding, or would have. Each is a rule's id and two hex digits.
  package var marks: [String]?
  /// The ids of the carvers that ran.
  public package(set) var carvers: [String] = []
  /// The `--app` selectors; empty when every app was scanned.
  public package(set) var apps: [String] = []
  /// True if the read-only system volume of a device image was read too.
  package var systemVolume: Bool?
  /// The severity that fails the run, or nil for `never`.
  public package(set) var failOn: Severity? = .medium
  /// Whether gaps were allowed to pass.
  public package(set) var allowGaps: Bool = false
  /// Whether the report holds found values.
  public package(set) var reveal: Bool = false
  /// True if excerpts show each found value's length, and the ends of a long one.
  package var partial: Bool?
  /// Whether OCR was asked for.
  public package(set) var ocr: Bool = true

  package init() {}
}

/// A container in the evidence.
public struct App: Codable, Sendable, Equatable {
  /// The bundle or group id.
  @Printable public var id: String
  /// `app`, `group` or `plugin`.
  public package(set) var kind: String
  /// The app that a group or plug-in belongs to.
  @Printable(nil) public var owner: String?
  /// The display name, where the bundle is present.
  @Printable(nil) public var name: String?
  /// The version, where the bundle is present.
  @Printable(nil) public var version: String?
  /// False when nothing named the container and ``id`` is its folder's name.
  public package(set) var identified: Bool = true
  /// True for an app that is only in a backup, in a source that also holds whole containers.
  public package(set) var onlyInBackup: Bool?
  /// Whether the source has its `Library/Caches` folder, even an empty one. Nil in a report that does not record it.
  package var hasCaches: Bool?
  /// How many files it holds.
  public package(set) var files: Int = 0
  /// How many of those, outside its bundle, are pictures, sound or video.
  public package(set) var mediaFiles: Int?

  package init(id: Printable<String>, kind: String) {
    _id = id
    self.kind = kind
  }
}
