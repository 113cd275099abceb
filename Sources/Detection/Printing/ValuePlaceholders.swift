import ResidueFormats
import ResidueModel

/// Makes the placeholders that a redacted excerpt prints instead of values.
///
/// | The value | By default | With ``showsEnds`` |
/// |---|---|---|
/// | `Fake-Horse-77` | `‹redacted›` | `‹13 characters: Fa…77›` |
/// | `482913` | `‹redacted›` | `‹6 characters›` |
/// | The canary `pin` | `‹canary “pin”›` | `‹canary “pin”, 6 characters›` |
package struct ValuePlaceholders {
  /// The minimum length of a value whose first and last two characters are printed. The rest of a shorter
  /// value would be too easy to guess.
  private static let shortestWithEnds: Int = 12

  private let canaries: [Canary]
  /// Whether a found value's length and ends are printed, as `--partial` asks.
  private let showsEnds: Bool

  package init(canaries: [Canary], showsEnds: Bool) {
    self.canaries = canaries
    self.showsEnds = showsEnds
  }

  /// Returns the placeholder for a match's own value.
  package func text(for match: Match) -> String {
    let parts = [
      match.canary.map { Self.name(of: canaries[$0]) }, showsEnds ? Self.ends(of: match.value) : nil,
    ]
    let text = parts.compactMap(\.self).joined(separator: ", ")
    return text.isEmpty ? Scrubber.mask : match.noting(hashOf: "‹\(text)›")
  }

  /// Returns the placeholder for another value in the same record. Its length and ends are never printed.
  package func text(forNeighbour value: String) -> String {
    canaries.first { $0.value == value }.map { "‹\(Self.name(of: $0))›" } ?? Scrubber.mask
  }

  private static func name(of canary: Canary) -> String { "canary “\(canary.label)”" }

  private static func ends(of value: Bytes) -> String? {
    guard !value.isEmpty else { return nil }
    guard value.isUTF8 else { return "\(value.count) bytes" }
    let text = value.string
    let length = "\(text.count) character\(text.count == 1 ? "" : "s")"
    return text.count < shortestWithEnds ? length : "\(length): \(text.prefix(2))…\(text.suffix(2))"
  }
}

extension Match {
  /// Appends a note such as ", hashed with sha256" to `text` if the match is a hash of the value. Without the
  /// note, an excerpt would suggest that the value itself is on disk.
  func noting(hashOf text: String) -> String {
    encodings.first { HashFunction(rawValue: $0) != nil }.map { "\(text), hashed with \($0)" } ?? text
  }
}
