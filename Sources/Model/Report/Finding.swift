/// All the matches of one rule at one location, with the values redacted.
///
/// For example, passwords in 40 rows of one database column are a single finding, titled "Password in a
/// database", whose ``occurrenceCount`` is 40.
public struct Finding: Codable, Sendable, Equatable {
  /// The most entries that ``sharedValues`` has for one finding.
  package static let mostSharedValues: Int = 50

  /// The id of the rule that matched.
  public package(set) var rule: String
  /// The canary's label, when the rule is `canary`.
  public package(set) var canary: String?
  /// For a canary's finding, the most severe rule that also matches the value at this location.
  package var otherRule: OtherRule?
  /// The severity of the finding.
  public package(set) var severity: Severity
  /// True if the data only resembles what the rule looks for, so that the finding may be wrong. The title
  /// then says so.
  public package(set) var guess: Bool?
  /// True if a person should check the ``guess``. Guesses about iOS's own stores or an app's bundle need no
  /// review.
  public package(set) var review: Bool?
  /// The kind of value without its location, such as "Password". Nil if the finding reports a fact, which is
  /// a weakness of a store or of one of its settings.
  public package(set) var title: String = ""
  /// The kind of value without its location, such as "Password". Nil if the finding is about a whole store.
  package var subject: String?
  /// The bundle or group id of the app that the finding belongs to. Nil outside any container.
  @Printable(nil) public var app: String?
  /// The third-party SDK that wrote the value, if the path, host or key identifies one.
  public package(set) var sdk: String?
  /// True if the value is in one of iOS's own files, in a record that belongs to the app.
  public package(set) var outsideContainer: Bool?
  /// True in a report from `residue logout`. The configuration accepts such a finding only through an entry
  /// that sets `afterLogout`.
  package var afterLogout: Bool?
  /// The fingerprints of the findings that this one makes worse. For example, "Sensitive file in shared
  /// Documents" builds on the leaks in that file, and is omitted once they are all accepted.
  public package(set) var buildsOn: [String]?
  /// The id of the carver that read the file, or `file` if no carver claimed it.
  public package(set) var carver: String = StoreKind.file.id
  /// The finding's stable id: a hash of its rule, app and location, but never of its value. It stays the same
  /// across reinstalls.
  public package(set) var fingerprint: String = ""
  /// The fingerprint without the app, for comparing builds with different bundle ids.
  public package(set) var placeFingerprint: String = ""
  /// The number of distinct live values. Deleted values are not counted.
  public package(set) var distinctValues: Int = 0
  /// The number of distinct row keys, event names and other labels that the values are stored under, but that
  /// the report does not print because they may be the user's own text.
  public package(set) var unprintedLabels: Int?
  /// Numbers that stand for the finding's values. Findings with `[1, 2]` and `[2]` have one value in common.
  /// The numbers are meaningful only within one report.
  public package(set) var sharedValues: [Int]?
  /// An explanation of the risk.
  public package(set) var why: String = ""
  /// The changes that the app's developer should make, as paragraphs.
  public package(set) var fix: [String] = []
  /// The related OWASP and CWE ids, such as `MASVS-STORAGE-1`, `MASWE-0001`, `MASTG-TEST-0302` and `CWE-312`.
  public package(set) var references: [String] = []
  /// Whether the file would be included in a backup of the device.
  public package(set) var backup: BackupReach = .likely
  /// The file's data protection class, if known: 1 is Complete, 2 CompleteUnlessOpen, 3
  /// CompleteUntilFirstUserAuthentication and 4 None.
  public package(set) var protectionClass: Int?
  /// The configuration's acceptance of the finding, if any. An accepted finding is still listed, but does not
  /// fail the run.
  public package(set) var accepted: Acceptance?
  /// The tester's note on the finding, from a mark in the configuration.
  public package(set) var note: String?
  /// The id of the mark that produced the finding, if any. See ``SearchDescription/marks``.
  package var mark: String?
  /// The total number of occurrences. ``occurrences`` may list only some of them.
  public package(set) var occurrenceCount: Int = 0
  /// The individual matches, with live data before deleted data. Never empty.
  public package(set) var occurrences: [Occurrence] = []

  /// In a merged report, the names of the scans that had this finding, in the order in which they ran. See
  /// ``SourceDescription/partName``.
  public package(set) var seenIn: [String]?

  /// The lines of the app's source code that contain the finding's key, file name or log statement. Nil
  /// unless the scan was given the source code.
  public package(set) var source: [SourceLine]?

  /// The rule ids and fingerprints that earlier releases of residue gave this finding, which baselines and
  /// accepted entries may still use.
  @Transient package var formerNames: [FormerName]?

  package init(rule: String, severity: Severity, app: Printable<String>?) {
    self.rule = rule
    self.severity = severity
    _app = Printable(app)
  }

  /// Whether the finding needs a review and has not been accepted.
  public var needsReview: Bool { review == true && accepted == nil }

  /// Whether any occurrence is live data rather than deleted data.
  public var isLive: Bool { occurrences.indices.contains { occurrences[$0].state == .live } }
}

/// A rule that matches a canary's value, and would have reported it if it were not a canary.
package struct OtherRule: Codable, Sendable, Equatable {
  package let rule: String
  package let severity: Severity

  package init(rule: String, severity: Severity) {
    self.rule = rule
    self.severity = severity
  }
}

/// A team's decision, recorded in the configuration, that a finding should not fail the run.
public struct Acceptance: Codable, Sendable, Equatable {
  /// The team's reason for accepting the finding.
  public package(set) var reason: String
  /// The last day on which the acceptance applies, as `YYYY-MM-DD`. Nil if it never expires.
  public package(set) var expires: String?

  /// True if the team considers the finding wrong, rather than a risk that it accepts.
  public package(set) var falseAlarm: Bool?

  /// True if the configuration accepts the finding by a rule id or fingerprint from an earlier release of
  /// residue. It is stored because ``Finding/formerNames`` cannot be recomputed from a stored report.
  package var byFormerName: Bool?

  package init(reason: String, expires: String?) {
    self.reason = reason
    self.expires = expires
  }
}

/// A line of the app's source code.
public struct SourceLine: Codable, Sendable, Equatable {
  /// The file's path, relative to the working directory.
  public let path: String
  /// The line number, starting at 1.
  public let line: Int

  package init(path: String, line: Int) {
    self.path = path
    self.line = line
  }
}
