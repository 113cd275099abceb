import ResidueKit
import ResiduePlatform

/// Paragraphs and columns for the terminal.
package struct TextLayout {
  private let width: Int = min(max(StandardStream.output.width ?? 100, 60), 110)

  package init() {}

  func paragraph(_ text: String, indent: Int = 0) -> String {
    var lines: [String] = []
    for word in text.withVisibleControls.split(separator: " ") {
      if let last = lines.last, indent + last.count + 1 + word.count <= width {
        lines[lines.count - 1] += " " + word
      } else {
        lines.append(String(word))
      }
    }
    return lines.joined(separator: "\n" + String(repeating: " ", count: indent))
  }

  /// Terms with their texts wrapped beside them.
  func definitions(_ entries: [(term: String, text: String)]) -> String {
    let column = (entries.map(\.term.count).max() ?? 0) + 2
    return entries.map { "  " + padded($0.term, to: column) + paragraph($0.text, indent: column + 2) }
      .joined(separator: "\n")
  }

  /// One line a row, so that `grep` and `awk` work on it. Cells may come from evidence.
  package func table(_ header: [String], _ rows: [[String]]) -> String {
    let cells = ([header] + rows).map { $0.map { $0.isEmpty ? "-" : $0.withVisibleControls } }
    let widths = header.indices.map { column in cells.reduce(0) { max($0, $1[column].count + 2) } }
    return cells.map { zip($0.dropLast(), widths).map(padded).joined() + ($0.last ?? "") }
      .joined(separator: "\n")
  }

  private func padded(_ text: String, to width: Int) -> String {
    text + String(repeating: " ", count: width - text.count)
  }
}
