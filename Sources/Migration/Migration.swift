import ResidueDetection
import ResidueModel

/// Describes how the findings of one earlier release differ from today's, so that old baselines and accepted
/// entries keep working. Other modules ask this one what an earlier release did.
///
/// For example, 1.2 searched CSV as plain text, so a password that is now reported in a column had no key
/// path. Its migration lists `csv` in ``unparsedFormats``, and a diff then pairs the two findings instead of
/// showing one as fixed and the other as new.
package struct Migration: Sendable {
  /// A feature that some earlier release did not have.
  enum Capability: Sendable {
    /// Parsing a truncated or very large document by its structure.
    case documentsInParts
    /// Attributing each record in iOS's own stores to the app that the record names.
    case recordOwners
    /// Reading a nested protobuf message whose bytes are all printable.
    case printableMessages
    /// Identifying a container's app from a forensic tool's output: either UFADE's list of apps, or the name
    /// of the folder in which the tool saved the app's shared files.
    case deviceListOfApps
    /// Naming a container by the app list of the forensic tool UFADE, or by the folder in which a logical
    /// extraction keeps shared files.
    case vendorsNames
    /// Distinguishing findings by their analytics event or log statement.
    case events
    /// Listing pictures and documents among the artifacts.
    case pictureArtifacts
    /// Reporting a cached web body only once.
    case singleWebBodies
    /// Keeping the user's text out of printed event names, and logged values out of the hashes of log
    /// statements.
    case safeLabels
    /// Storing three facts in report fields and not only in sentences: who a note is for, that `logout` wrote
    /// the report, and that a value came from `--values-from`.
    case fieldsForSentences
    /// Finding personal data with the trained classifier, which picks other columns than the earlier scoring
    /// did.
    case columnClassifier
    /// Telling the IndexedDB databases of one site apart by their names.
    case webDatabaseNames
    /// Finding the app of an iOS Biome event in a nested field, and reading the keyboard's Biome stream as a
    /// list of words.
    case nestedBiomeFields
  }

  let release: Release
  /// The kinds of text that the old release masked in paths and keys, in the order in which it masked them.
  let masks: [Disclosure.Kind]
  /// The exemptions from masking that the old release had.
  var exemptions: Set<Disclosure.Exemption> = []
  /// Today's built-in rules that the old release did not have.
  var missingRules: Set<RuleID> = []
  /// The formats that the old release searched as plain text, always or sometimes. For a value inside one, it
  /// reported at most the last few keys of the key path.
  var unparsedFormats: Set<String> = []
  var lacks: Set<Capability> = []

  /// The migrations of all earlier releases, newest first. Each also lacks whatever a later release lacks.
  static let all: [Migration] = releases.reduce(into: []) { all, release in
    var release = release
    if let later = all.last {
      release.missingRules.formUnion(later.missingRules)
      release.unparsedFormats.formUnion(later.unparsedFormats)
      release.lacks.formUnion(later.lacks)
    }
    all.append(release)
  }

  /// Returns the migration for the release that wrote `report`. Returns nil for the current release, a later
  /// one, or a version that ``releases`` does not list.
  package static func of(_ report: Report) -> Migration? {
    let release = release(of: report)
    return all.first { $0.release == release }
  }

  /// Returns the version to write in a merge of `reports`. It is the oldest among them, so that a diff treats
  /// the merge as it would treat that report.
  package static func oldestVersion(among reports: [Report]) -> String {
    guard let oldest = reports.map(release).min(), oldest != .current else { return Tool().version }
    return oldest.name + ".0"
  }

  /// Returns the release that wrote `report`. An unknown older version counts as the current release, so a
  /// diff makes no allowances for it.
  static func release(of report: Report) -> Release {
    guard let release = Release(report.tool.version),
      release > .current || all.contains(where: { $0.release == release })
    else { return .current }
    // Release 1.1 wrote its own version when it merged 1.0 reports. Such a merge can be recognised by its
    // empty list of stores.
    return release == Release(1, 1) && report.stores == [] ? Release(1, 0) : release
  }

  func lacks(_ feature: Capability) -> Bool { lacks.contains(feature) }
}
