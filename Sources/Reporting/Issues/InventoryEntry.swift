import ResidueDetection
import ResidueModel

/// One row of the data inventory: a kind of data in one of an app's stores, such as 40 messages in
/// `chat.sqlite`.
struct InventoryEntry: Encodable {
  static let categoryPrefix: String = "NSPrivacyCollectedDataType"

  @ExplicitNull var app: String?
  /// The kind of data in the plural, such as "messages".
  let kind: String
  /// The matching data type in Apple's privacy manifests. Nil if there is none.
  let category: String?
  let carver: String
  let path: String
  /// The number of different stored values.
  let count: Int
  let backup: BackupReach
  /// The weakest data protection class among the store's files. Nil if the evidence records none.
  let protectionClass: Int?

  /// Returns a report's inventory. It leaves out false alarms, guesses, canaries, and `info` findings that
  /// have no privacy category. Pass the report's `issues` if they are already computed.
  static func all(in report: Report, issues: [ReportIssue]? = nil) -> [InventoryEntry] {
    func isListed(_ finding: Finding) -> Bool {
      !finding.isFalseAlarm && finding.guess != true && finding.canary == nil
    }
    return (issues ?? ReportIssue.all(of: report.findings, in: report)).narrowed(to: isListed, in: report)
      .flatMap { issue in
        issue.findings.byKind.filter { $0.category != nil || $1[0].severity > .info }.map { kind, ofKind in
          let reach = [BackupReach.certain, .likely, .excluded].first(where: ofKind.map(\.backup).contains)
          return InventoryEntry(
            app: issue.app, kind: kind.many, category: kind.category.map { categoryPrefix + $0 },
            carver: ofKind[0].carver, path: issue.path, count: ofKind.valueCount, backup: reach ?? .unknown,
            protectionClass: ofKind.compactMap(\.protectionClass).max())
        }
      } + media(in: report)
  }

  /// Returns an entry for each app that has media files. They could show anything, so they are listed even
  /// without a finding.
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
