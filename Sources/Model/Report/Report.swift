/// The result of a scan: its findings, the apps and files that it examined, and what it could not read.
///
/// A report contains none of the values that were found, unless the scan was asked to reveal them.
///
/// ```swift
/// let report = try Scan(path: containerPath).run()
/// for finding in report.findings(atLeast: .high) {
///   print(finding.title)  // "Password in the HTTP cache"
/// }
/// ```
public struct Report: Codable, Sendable, Equatable {
  package static let currentSchemaVersion: Int = 1

  /// The version of the report's JSON schema.
  public package(set) var schemaVersion: Int = Report.currentSchemaVersion
  /// The program that wrote the report.
  public package(set) var tool: Tool = .init()
  /// The report's title from the configuration, if any.
  public package(set) var title: String?
  /// The lines for the report's cover, in the order in which the configuration lists them.
  package var engagement: [CoverLine]?
  /// The command line that produced the report, without any secret values that it contained.
  package var command: String?
  /// The tester's own results from the configuration, by MASTG id.
  package var testerResults: [String: TesterResult]?
  /// The evidence that was scanned. A merged report has one entry for each scan that was merged.
  @Printable(joining: []) public var sources: [SourceDescription]
  /// The rules, canaries and options that the scan used.
  public package(set) var options: SearchDescription = .init()
  /// The containers that were scanned, with third-party apps first.
  public package(set) var apps: [App] = []
  /// The findings, most severe first.
  public package(set) var findings: [Finding] = []
  /// The files that a carver read, and any other file with a finding.
  public package(set) var artifacts: [ArtifactSummary] = []
  /// The number of files without findings that `--omit-clean` removed from ``artifacts``.
  public package(set) var omittedArtifacts: Int?
  /// A summary of what the scan read and what it could not read.
  public package(set) var coverage: Coverage = .init()
  /// Remarks that are neither findings nor gaps, such as a warning that an accepted entry matches nothing.
  @Printable(joining: []) public var notes: [String]
  /// The metadata of the ``notes`` that have any. Set both properties through ``printedNotes``.
  @Printable(nil) package var noteDetails: [Note]?
  /// The labels of the canaries that were found in the Keychain, which is not a leak.
  public package(set) var canariesInKeychain: [String]?
  /// The labels of the canaries that are in none of the captures given with `--values-from`. The user's test
  /// may never have typed them into the app.
  public package(set) var canariesNotInCapture: [String]?
  /// The labels of the control canaries that were not found. The app is expected to store a control, so a
  /// missing one shows that the user's test did not run.
  public package(set) var missingControls: [String]?
  /// The kinds of store that the scan's carvers declare, so that the report can be read without the carvers.
  package var stores: [StoreKind]?

  package init() {}

  package var isOfLogout: Bool { options.logout == true }

  /// Returns the findings at or above `threshold` that the configuration does not accept.
  public func findings(atLeast threshold: Severity) -> [Finding] {
    findings.filter { $0.severity >= threshold && $0.accepted == nil }
  }

  /// The labels of the canaries that were searched for but appear in no finding.
  public var canariesNotFound: [String] {
    let found = Set(findings.compactMap(\.canary))
    return options.canaries.filter { !found.contains($0) }
  }
}

/// The program that wrote a report.
public struct Tool: Codable, Sendable, Equatable {
  /// The program's name, which is always `residue`.
  public package(set) var name: String = "residue"
  /// The program's version. A merged report takes the oldest version among its scans, so that a diff allows
  /// for what that release did differently.
  public package(set) var version: String = "1.3.0"

  package init() {}
}

/// A description of the scanned evidence, for the chain of custody.
public struct SourceDescription: Codable, Sendable, Hashable {
  /// The kind of evidence: `container`, `xcappdata`, `bundle`, `folder`, `simulator`, `image`, `backup` or
  /// `file`.
  public package(set) var kind: String
  /// The last component of the evidence's path.
  public package(set) var name: String
  /// How the evidence is packaged: `folder`, `file`, `zip`, `tar` or `compressed tar`.
  public package(set) var packaging: String
  /// The device model, such as `iPhone9,3`, if the evidence records it.
  public package(set) var device: String?
  /// The version of iOS, if the evidence records it.
  public package(set) var iosVersion: String?
  /// Whether the evidence is an encrypted backup.
  public package(set) var encrypted: Bool = false
  /// The time at which the scan began, in ISO 8601.
  public package(set) var scannedAt: String = ""
  /// The name given to this scan with `--part`, with any found values masked.
  public package(set) var part: String?
  /// In a merged report, the labels of the control canaries that this scan searched for and did not find.
  public package(set) var missingControls: [String]?

  /// The name by which ``Finding/seenIn`` refers to this scan: ``part`` if it is set, and otherwise ``name``.
  public var partName: String { part ?? name }

  package init(kind: EvidenceKind, name: String, packaging: String) {
    self.kind = kind.rawValue
    self.name = name
    self.packaging = packaging
  }
}

/// The rules, canaries and options that a scan used. A diff needs them to tell a finding that is fixed from a
/// finding that was not searched for.
public struct SearchDescription: Codable, Sendable, Equatable {
  /// The canaries' labels, never their values.
  public package(set) var canaries: [String] = []
  /// The labels of the control canaries, which the app is expected to store. They are not included in
  /// ``canaries``.
  public package(set) var controls: [String]?
  /// The names of the other evidence whose values the scan searched for, such as captures given with
  /// `--values-from`.
  public package(set) var valuesFrom: [String]?
  /// True if `logout` wrote the report. The report then lists only data that survived the logout, and
  /// canaries.
  package var logout: Bool?
  /// The ids of the rules that ran.
  public package(set) var rules: [String] = []
  /// The ids in ``rules`` that were added by the configuration or by a plug-in carver.
  package var customRules: [String]?
  /// The ids of the configuration's marks that the scan applied, whether or not they matched.
  /// `MarkedLocation.id` builds each id so that it reveals no masked text.
  package var marks: [String]?
  /// The ids of all the carvers that the scan could use, whether or not they claimed a file.
  public package(set) var carvers: [String] = []
  /// The `--app` selectors. Empty if every app was scanned.
  public package(set) var apps: [String] = []
  /// True if the read-only system volume of a device image was read too.
  package var systemVolume: Bool?
  /// The lowest severity that fails the run, or nil for `--fail-on never`.
  public package(set) var failOn: Severity? = .medium
  /// Whether the run may pass despite gaps.
  public package(set) var allowGaps: Bool = false
  /// Whether the report contains the values that were found.
  public package(set) var reveal: Bool = false
  /// True if excerpts show each found value's length, and the first and last characters of a long value.
  package var partial: Bool?
  /// Whether OCR was enabled.
  public package(set) var ocr: Bool = true

  package init() {}
}

/// The container of an app, an app group or a plug-in in the evidence.
public struct App: Codable, Sendable, Equatable {
  /// The bundle or group id.
  @Printable public var id: String
  /// The kind of container: `app`, `group` or `plugin`.
  public package(set) var kind: String
  /// The app that a group or plug-in belongs to.
  @Printable(nil) public var owner: String?
  /// The app's display name, if the evidence includes its bundle.
  @Printable(nil) public var name: String?
  /// The app's version, if the evidence includes its bundle.
  @Printable(nil) public var version: String?
  /// Whether the container's app is known. If false, ``id`` is the name of the container's folder.
  public package(set) var identified: Bool = true
  /// True if the evidence has complete containers of other apps, but has this app only inside a backup.
  public package(set) var onlyInBackup: Bool?
  /// Whether the evidence includes the container's `Library/Caches` folder, even if it is empty. Nil if the
  /// report does not record this.
  package var hasCaches: Bool?
  /// The number of files in the container.
  public package(set) var files: Int = 0
  /// The number of pictures, sound files and videos in the container, not counting the app's bundle.
  public package(set) var mediaFiles: Int?

  package init(id: Printable<String>, kind: String) {
    _id = id
    self.kind = kind
  }
}
