import ResidueDetection
import ResidueModel

/// One kind of data in one of an app's stores.
struct InventoryEntry: Encodable {
  static let categoryPrefix: String = "NSPrivacyCollectedDataType"

  @ExplicitNull var app: String?
  /// In the plural: "messages".
  let kind: String
  /// The data type of Apple's privacy manifests, if there is one for it.
  let category: String?
  let carver: String
  let path: String
  /// Of different values as they are stored.
  let count: Int
  let backup: BackupReach
  /// The weakest of its files, where the source says.
  let protectionClass: Int?

  /// Without false alarms, guesses, canaries, and what is harmless and about nobody.
  /// `issues` are the report's, if they are at hand.
  static func all(in report: Report, issues: [ReportIssue]? = nil) -> [InventoryEntry] {
    func isListed(_ finding: Finding) -> Bool {
      !finding.isFalseAlarm && finding.guess != true && finding.canary == nil
    }
    return (issues ?? ReportIssue.all(of: report.findings, in: report)).narrowed(to: isListed, in: report)
      .flatMap { issue in
        issue.findings.byKind.filter { $0.category != nil || $1[0].severity > .info }.map { kind, alike in
          let reach = [BackupReach.certain, .likely, .excluded].first(where: alike.map(\.backup).contains)
          return InventoryEntry(
            app: issue.app, kind: kind.many, category: kind.category.map { categoryPrefix + $0 },
            carver: alike[0].carver, path: issue.path, count: alike.valueCount, backup: reach ?? .unknown,
            protectionClass: alike.compactMap(\.protectionClass).max())
        }
      } + media(in: report)
  }

  /// What they show may be anything, so they are listed whether or not they have a finding.
  private static func media(in report: Report) -> [InventoryEntry] {
    let paths = Dictionary(grouping: report.artifacts.filter { $0.is(.picture) }, by: \.app)
    return report.apps.compactMap { app in
      app.mediaFiles.map { count in
        InventoryEntry(
          app: app.id, kind: "pictures, sound and video", category: categoryPrefix + "PhotosorVideos",
          carver: StoreKind.picture.id,
          path: ReportIssue.commonPath(of: paths[app.id]?.map(\.path) ?? ["…"]), count: count,
          backup: .unknown, protectionClass: nil)
      }
    }
  }
}
