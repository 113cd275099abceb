import ResidueReporting

/// A form in which a report or a comparison can be written.
public struct ReportFormat: Sendable, Hashable, CaseIterable {
  private enum Kind: CaseIterable { case json, html, sarif, junit, markdown, text }

  private let kind: Kind

  /// For scripts. A report's JSON also serves as a baseline.
  public static let json: ReportFormat = .init(kind: .json)
  /// One page that loads nothing.
  public static let html: ReportFormat = .init(kind: .html)
  /// SARIF 2.1.0, for code scanning.
  public static let sarif: ReportFormat = .init(kind: .sarif)
  /// JUnit XML, for a CI system's test view.
  public static let junit: ReportFormat = .init(kind: .junit)
  /// The whole report, which pandoc turns into a Word file. A comparison is a comment for a pull request.
  public static let markdown: ReportFormat = .init(kind: .markdown)
  /// What the command prints, without colour.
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
