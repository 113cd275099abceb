import ResidueModel

/// GitHub-flavoured Markdown. Only string literals are treated as markup. Every interpolated `String` is
/// escaped, so that text from the evidence cannot inject formatting or links.
///
/// ```swift
/// let line: MarkdownText = "**Fix:** \("a_b") in \(code: "<x>")"  // **Fix:** a\_b in `<x>`
/// ```
struct MarkdownText: ExpressibleByStringInterpolation {
  /// A PNG's signature and `IHDR` chunk take 33 bytes, which are this many characters of base64.
  private static let pngHeaderLength: Int = 44
  /// A PNG `pHYs` chunk for 200 dots per inch, in base64. Without it, pandoc makes a snapshot taller than the
  /// page.
  private static let resolutionChunk: String = "AAAACXBIWXMAAB7CAAAewgFu0HU+"

  let source: String

  init(stringLiteral literal: String) { source = literal }

  init(stringInterpolation: StringInterpolation) { source = stringInterpolation.source }

  init(joining parts: [MarkdownText], separator: String) {
    source = parts.map(\.source).filter { !$0.isEmpty }.joined(separator: separator)
  }

  /// Returns a bulleted or numbered list with one line for each item.
  static func list(_ items: [MarkdownText], isNumbered: Bool = false) -> MarkdownText {
    MarkdownText(
      joining: items.enumerated().map { isNumbered ? "\($0 + 1). \($1)" : "- \($1)" }, separator: "\n")
  }

  /// Returns a fenced code block. Control characters within a line, including line breaks, come from the
  /// evidence and are made visible.
  static func block(_ lines: [String]) -> MarkdownText {
    let text = lines.map(\.withVisibleControls).joined(separator: "\n")
    let fence = fence(around: text, atLeast: 3)
    return MarkdownText(stringLiteral: "\(fence)\n\(text)\n\(fence)")
  }

  /// Returns an image that is embedded as a data URL. Returns nil unless `png` is base64, because a stored
  /// report could contain any text there.
  static func picture(_ png: String, caption: String) -> MarkdownText? {
    guard png.utf8.allSatisfy({ $0.isAlphanumeric || "+/=".utf8.contains($0) }) else { return nil }
    let hasHeader = png.utf8.count > pngHeaderLength
    let sized =
      hasHeader ? "\(png.prefix(pngHeaderLength))\(resolutionChunk)\(png.dropFirst(pngHeaderLength))" : png
    return "![\(caption)](data:image/png;base64,\(MarkdownText(stringLiteral: sized)))"
  }

  /// Returns the engagement's details and the scan's command as a list.
  static func cover(of report: Report) -> MarkdownText {
    let details: [MarkdownText] = (report.engagement ?? []).map { "**\($0.label):** \($0.text)" }
    let command: [MarkdownText] = report.command.map { ["**Command:** \(code: $0)"] } ?? []
    return .list(details + command)
  }

  /// Returns an OWASP or CWE id, as a link if the id has a web page.
  static func reference(_ id: String) -> MarkdownText {
    referenceURL(id).map { "[\(id)](\(MarkdownText(stringLiteral: $0)))" } ?? "\(id)"
  }

  /// Returns a run of backticks that is longer than any run in `text`, so that the text cannot close it.
  private static func fence(around text: String, atLeast shortest: Int) -> String {
    let longestRun = text.utf8.split { !$0.is("`") }.map(\.count).max() ?? 0
    return String(repeating: "`", count: max(longestRun + 1, shortest))
  }

  struct StringInterpolation: StringInterpolationProtocol {
    fileprivate var source: String = ""

    init(literalCapacity: Int, interpolationCount: Int) { source.reserveCapacity(literalCapacity) }

    mutating func appendLiteral(_ literal: String) { source += literal }

    mutating func appendInterpolation(_ number: Int) { source += String(number) }

    mutating func appendInterpolation(_ text: MarkdownText) { source += text.source }

    /// Appends a code span, in which GitHub interprets no markup, links or mentions.
    mutating func appendInterpolation(code text: String) {
      let shown = text.withVisibleControls
      let fence = MarkdownText.fence(around: shown, atLeast: 1)
      let space = fence.count > 1 || shown.isEmpty ? " " : ""
      source += fence + space + shown + space + fence
    }

    mutating func appendInterpolation(_ text: String) {
      let scalars = Array(text.withVisibleControls.unicodeScalars.drop { $0 == " " })
      let digits = scalars.prefix { ("0"..."9").contains($0) }.count
      if text.utf8.first?.is(" ") == true, !source.isEmpty { source += " " }
      for (index, scalar) in scalars.enumerated() {
        let isLastOfWord = index + 1 == scalars.count || scalars[index + 1] == " "
        // `- a` and `1. a` would start a list, and `https://a`, `www.a` and `:a:` would become links or emoji.
        let needsEscape =
          switch scalar {
          case "-", "+": index == 0
          case ")": index == digits && digits > 0
          case ".":
            index == digits && digits > 0 || index >= 3 && scalars[index - 3..<index] == ["w", "w", "w"]
          case ":": !isLastOfWord
          default: "\\`*_[]<>&~|#@$!{^".unicodeScalars.contains(scalar)
          }
        if needsEscape { source += "\\" }
        source.unicodeScalars.append(scalar)
      }
    }
  }
}
