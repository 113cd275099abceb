import ResidueModel

/// Whether the terminal shows colour, and how many columns it has.
package struct TerminalStyle: Sendable {
  package let color: Bool
  package let width: Int

  package init(color: Bool, width: Int) {
    self.color = color
    self.width = width
  }
}

/// Builds the text for a terminal, line by line. It makes every control character visible, so that text from
/// evidence cannot send escape sequences to the terminal.
struct TerminalPage {
  /// A colour or weight of text. The raw value is the parameter of ANSI's SGR escape sequence.
  enum Color: String {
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

  /// Adds one line, which is never wrapped so that a path in it can be copied. Each of `spans` is cut at
  /// ``longestSpan`` characters. `whole` follows them and is not cut.
  mutating func line(indent: Int = 0, _ spans: (String, Color)..., whole: (String, Color) = ("", .plain)) {
    text += String(repeating: " ", count: indent)
    for (span, color) in spans {
      let shown = span.unicodeScalars.prefix(Self.longestSpan)
      let cut = shown.endIndex < span.endIndex ? "…" : ""
      text += painted(String(shown).withVisibleControls + cut, color)
    }
    text += painted(whole.0.withVisibleControls, whole.1) + "\n"
    lineCount += 1
  }

  mutating func heading(_ title: String, _ color: Color = .bold) {
    line()
    line((title, color))
  }

  /// Adds prose that is wrapped to the terminal's width. Lines after the first are indented past `label`.
  mutating func paragraph(_ prose: String, indent: Int, label: String = "", color: Color = .plain) {
    let margin = indent + label.count
    let room = max(min(style.width, 110) - margin, 24)
    for (index, row) in prose.wrapped(to: room).enumerated() {
      line(indent: index == 0 ? indent : margin, (index == 0 ? label : "", .cyan), (row, color))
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

  private func painted(_ span: String, _ color: Color) -> String {
    style.color && color != .plain && !span.isEmpty ? "\u{1B}[\(color.rawValue)m\(span)\u{1B}[0m" : span
  }
}

extension String {
  /// Splits the text into lines of at most `width` characters, unless one word is longer. Control characters
  /// are made visible.
  package func wrapped(to width: Int) -> [String] {
    withVisibleControls.split(separator: " ").reduce(into: []) { lines, word in
      guard let last = lines.last, last.count + 1 + word.count <= width else {
        return lines.append(String(word))
      }
      lines[lines.count - 1] += " " + word
    }
  }

  /// Pads the text with spaces to `width`, and always adds at least one to separate it from the next column.
  package func padded(to width: Int) -> String {
    self + String(repeating: " ", count: Swift.max(width - count, 1))
  }
}
