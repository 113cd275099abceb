import ResidueModel

/// What the terminal can show.
package struct TerminalStyle: Sendable {
  package let color: Bool
  package let width: Int

  package init(color: Bool, width: Int) {
    self.color = color
    self.width = width
  }
}

/// Lines for a terminal. All text passes through here, where its control characters are made visible.
struct TerminalPage {
  /// SGR codes.
  enum Ink: String {
    case plain = ""
    case bold = "1"
    case dim = "2"
    case red = "1;31"
    case green = "1;32"
    case yellow = "1;33"
    case magenta = "1;35"
    case cyan = "36"
  }

  private static let longestSpan: Int = 400

  private let style: TerminalStyle
  private(set) var text: String = ""
  private(set) var lineCount: Int = 0

  init(_ style: TerminalStyle) { self.style = style }

  /// One line, never wrapped, so that a path can be copied. Long spans are cut, but for the last one, `whole`.
  mutating func line(indent: Int = 0, _ spans: (String, Ink)..., whole: (String, Ink) = ("", .plain)) {
    text += String(repeating: " ", count: indent)
    for (span, ink) in spans {
      let shown = span.unicodeScalars.prefix(Self.longestSpan)
      let cut = shown.endIndex < span.endIndex ? "…" : ""
      text += painted(String(shown).withVisibleControls + cut, ink)
    }
    text += painted(whole.0.withVisibleControls, whole.1) + "\n"
    lineCount += 1
  }

  mutating func heading(_ title: String, _ ink: Ink = .bold) {
    line()
    line((title, ink))
  }

  /// Prose wrapped to the width, hanging under `label`.
  mutating func paragraph(_ prose: String, indent: Int, label: String = "", ink: Ink = .plain) {
    let margin = indent + label.count
    let room = max(min(style.width, 110) - margin, 24)
    for (index, row) in prose.wrapped(to: room).enumerated() {
      line(indent: index == 0 ? indent : margin, (index == 0 ? label : "", .cyan), (row, ink))
    }
  }

  /// Shows the first `limit` items and says how many were left out.
  mutating func list<Item>(
    _ items: [Item], limit: Int, indent: Int, isAllInHTML: Bool = true,
    _ show: (inout TerminalPage, Item) -> Void
  ) {
    for item in items.prefix(limit) { show(&self, item) }
    if items.count > limit { more(items.count - limit, indent: indent, isAllInHTML: isAllInHTML) }
  }

  mutating func more(_ count: Int, indent: Int, isAllInHTML: Bool = true) {
    line(
      indent: indent,
      ("… and \(grouped(count)) more; \(isAllInHTML ? "--html or " : "")--json lists all", .dim))
  }

  private func painted(_ span: String, _ ink: Ink) -> String {
    style.color && ink != .plain && !span.isEmpty ? "\u{1B}[\(ink.rawValue)m\(span)\u{1B}[0m" : span
  }
}

extension String {
  /// Lines of at most `width` characters, unless one word is longer. Control characters are made visible.
  package func wrapped(to width: Int) -> [String] {
    withVisibleControls.split(separator: " ").reduce(into: []) { lines, word in
      guard let last = lines.last, last.count + 1 + word.count <= width else {
        return lines.append(String(word))
      }
      lines[lines.count - 1] += " " + word
    }
  }

  /// A column of a table, with at least one space at its end.
  package func padded(to width: Int) -> String {
    self + String(repeating: " ", count: Swift.max(width - count, 1))
  }
}
