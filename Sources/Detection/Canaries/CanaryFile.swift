import ResidueEssentials
import ResidueFormats
import ResidueModel

/// Parses a canary file, which holds either `label=value` lines or one flat JSON object.
///
/// The line `export name="Jane Fake"  # staging` gives the canary `name` with the value `Jane Fake`.
/// Ambiguous input is an error, because a misread value would never be found and the app would pass as clean.
enum CanaryFile {
  private static let closingQuotes: [Unicode.Scalar: Unicode.Scalar] = [
    "\"": "\"", "'": "'", "“": "”", "‘": "’", "„": "“",
  ]

  static func parse(_ file: Bytes) throws(UsageError) -> [Canary] {
    let text = try UserTextFile.decode(file, what: "the canary file")
    guard !text.trimmed.hasPrefix("[") || !text.trimmed.slice(from: 1).trimmed.hasPrefix("{") else {
      throw UsageError("the canary file is a JSON list; write one flat object of labels and values")
    }
    let canaries =
      (["{", "//", "/*"] as [Bytes]).contains(where: text.trimmed.hasPrefix)
      ? try parseJSON(text) : try parseLines(text)
    guard !canaries.isEmpty else {
      throw UsageError("the canary file holds no canary; write label=value lines")
    }
    return canaries
  }

  private static func parseJSON(_ text: Bytes) throws(UsageError) -> [Canary] {
    var canaries: [Canary] = []
    for member in try HandwrittenJSON.parse(text, what: "the canary file").members ?? [] {
      for item in member.node.items ?? [member.node] {
        guard item.members == nil, item.items == nil else {
          throw UsageError(
            "the canary file, line \(item.line): the JSON is nested; write one flat object of labels and values"
          )
        }
        if let mistake = (item.scalarText ?? item.literal).flatMap(Canary.mistake) {
          throw UsageError("the canary file, line \(item.line): the value \(mistake)")
        }
        guard let value = item.scalarText, let canary = try? Canary(label: member.key, value: value) else {
          throw UsageError(
            "the canary file, line \(item.line): each label needs a string value that is not empty")
        }
        canaries.append(canary)
      }
    }
    return canaries
  }

  private static func parseLines(_ text: Bytes) throws(UsageError) -> [Canary] {
    var canaries: [Canary] = []
    for (index, bytes) in text.parts(separatedBy: "\n").enumerated() {
      func failure(_ problem: String) -> UsageError {
        UsageError("the canary file, line \(index + 1): \(problem)")
      }
      var line = Bytes(utf8: trim(bytes.string))
      guard !line.isEmpty, !line.hasPrefix("#") else { continue }
      if line.hasPrefix("export ") || line.hasPrefix("export\t") { line = line.slice(from: 7) }
      guard let equals = line.find(byte: UInt8(ascii: "=")) else { throw failure("expected label=value") }
      let written = trim(line.slice(from: equals + 1).string)
      if let mark = markAfterQuotes(in: written) {
        throw failure(
          "a \(mark) follows the closing quote; remove it, and write one label=value on each line")
      }
      guard let label = unquote(trim(line.slice(upTo: equals).string)), let value = unquote(written)
      else { throw failure("a quote is not closed; put the whole value in the other kind of quotes") }
      if let mistake = Canary.mistake(in: value) { throw failure("the value \(mistake)") }
      guard let canary = try? Canary(label: label, value: value) else {
        throw failure("the label or the value is empty")
      }
      canaries.append(canary)
      if value == written, let bare = withoutComment(value) {
        if let mistake = Canary.mistake(in: bare) { throw failure("the value \(mistake)") }
        canaries.append(Canary(label: label, unchecked: bare))
      }
    }
    return canaries
  }

  /// Removes a possible comment from an unquoted value: `482913 # staging` gives `482913`. Returns nil if
  /// there is no comment.
  ///
  /// A `#` or `;` may also be part of the value, so the caller searches for both versions. A short remainder
  /// such as the `Flat` of `Flat #4` is not returned, since it would be found anywhere.
  private static func withoutComment(_ value: String) -> String? {
    guard let mark = value.firstMatch(of: #/[ \t]+[#;]( ?)/#),
      case let bare = String(value[..<mark.range.lowerBound])
    else { return nil }
    return bare.count >= 6 || !mark.output.1.isEmpty || bare.allSatisfy(\.isNumber) && bare.count >= 4
      ? bare : nil
  }

  private static func trim(_ text: String) -> String {
    text.trimming { $0.isBlank || $0.isNewline || $0 == "\u{FEFF}" || $0 == "\u{1A}" }
  }

  /// Returns the `;` or `,` that follows the closing quote, or nil if there is none. A line that was copied
  /// from code has one, as in `pin="482913";`.
  private static func markAfterQuotes(in text: String) -> Unicode.Scalar? {
    guard let opener = text.unicodeScalars.first, let closer = closingQuotes[opener] else { return nil }
    var rest = text.unicodeScalars.dropFirst()
    while let next = rest.popFirst(), next != closer {
      if next == "\\", opener == "\"" { rest = rest.dropFirst() }
    }
    guard let mark = rest.first(where: { !$0.properties.isWhitespace }) else { return nil }
    // A comma may be part of the value if the line ends in a quote, as in `"say "hi", Jo"`.
    return mark == ";" || mark == "," && rest.last != closer ? mark : nil
  }

  /// Removes straight or typographic quotes, and any comment after them. Returns nil if a quote is not
  /// closed.
  private static func unquote(_ text: String) -> String? {
    // Compare scalars, because a combining accent that starts the value would form one `Character` with the
    // opening quote.
    guard let opener = text.unicodeScalars.first, let closer = closingQuotes[opener] else { return text }
    let rest = text.unicodeScalars.dropFirst()
    let ends = rest.indices.filter { rest[$0] == closer }
    let beforeComment = ends.first { end in
      let tail = rest[end...].dropFirst()
      return rest[..<end].last != "\\" && tail.first?.properties.isWhitespace == true
        && trim(String(tail)).hasPrefix("#")
    }
    guard let end = beforeComment ?? (rest.last == closer ? ends.last : nil) else { return nil }
    let inner = String(rest[..<end])
    guard opener == "\"" else { return inner }
    // Inside double quotes, a shell unescapes only the quote, backslash, dollar sign and backtick.
    return inner.replacing(#/\\(["\\$`])/#.matchingSemantics(.unicodeScalar), with: \.output.1)
  }
}
