import ResidueReporting

/// An output format for a report or a comparison.
public struct ReportFormat: Sendable, Hashable, CaseIterable {
  private enum Kind: CaseIterable { case json, html, sarif, junit, markdown, text }

  private let kind: Kind

  /// JSON, for scripts. A report saved as JSON can be the baseline of a later comparison.
  public static let json: ReportFormat = .init(kind: .json)
  /// A self-contained HTML page.
  public static let html: ReportFormat = .init(kind: .html)
  /// SARIF 2.1.0, for code scanning.
  public static let sarif: ReportFormat = .init(kind: .sarif)
  /// JUnit XML, for a CI system's test view.
  public static let junit: ReportFormat = .init(kind: .junit)
  /// Markdown. A report becomes a full document that pandoc can convert to Word, and a comparison becomes a
  /// comment for a pull request.
  public static let markdown: ReportFormat = .init(kind: .markdown)
  /// Plain text, as the command prints it in a terminal but without colour.
  public static let text: ReportFormat = .init(kind: .text)
  public static let allCases: [ReportFormat] = Kind.allCases.map(ReportFormat.init)

  package func render(_ report: Report, diff: ReportDiff?) -> String {
    let plain = TerminalStyle(color: false, width: 100)
    return switch kind {
    case .json: diff.map { JSONReport.render($0) } ?? JSONReport.render(report)
    case .html: diff.map { HTMLReport.render($0) } ?? HTMLReport.render(report)
    case .sarif: SARIFReport.render(report, diff: diff)
    case .junit: JUnitReport.render(report, diff: diff)
    case .markdown: diff.map { MarkdownReport.render($0) } ?? MarkdownDocument.render(report)
    case .text:
      (diff.map { TerminalReport.render($0, style: plain) } ?? TerminalReport.render(report, style: plain))
        .withoutCICommands
    }
  }
}
