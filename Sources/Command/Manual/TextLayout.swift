import ResidueKit
import ResiduePlatform
import ResidueReporting

/// Lays out paragraphs, definition lists and tables for the terminal's width.
package struct TextLayout {
  private let width: Int = min(max(StandardStream.output.width ?? 100, 60), 110)

  package init() {}

  func paragraph(_ text: String, indent: Int = 0) -> String {
    text.wrapped(to: width - indent).joined(separator: "\n" + String(repeating: " ", count: indent))
  }

  /// Returns two columns: each term on the left, and its text wrapped on the right.
  func definitions(_ entries: [(term: String, text: String)]) -> String {
    let column = (entries.map(\.term.count).max() ?? 0) + 2
    return entries.map { "  " + $0.term.padded(to: column) + paragraph($0.text, indent: column + 2) }
      .joined(separator: "\n")
  }

  /// Returns a table with one line for each row, so that `grep` and `awk` work on it. Cells may come from
  /// evidence, so their control characters are made visible.
  package func table(_ header: [String], _ rows: [[String]]) -> String {
    let cells = ([header] + rows).map { $0.map { $0.isEmpty ? "-" : $0.withVisibleControls } }
    let widths = header.indices.map { column in cells.reduce(0) { max($0, $1[column].count + 2) } }
    return cells.map { zip($0.dropLast(), widths).map { $0.padded(to: $1) }.joined() + ($0.last ?? "") }
      .joined(separator: "\n")
  }
}
