import ResidueModel

/// A regular expression that recognises a value without its name, such as a JWT or a provider's API key.
///
/// For example, `ValuePattern(trigger: "AKIA", "AKIA[A-Z2-7]{16}")` finds AWS access keys, and runs its
/// expression only on text that contains `AKIA`.
package struct ValuePattern: Sendable {
  /// Something that any text with a match must contain, and that is cheap to search for. One pass searches
  /// for the triggers of all patterns, and a pattern runs only if its trigger is found.
  package enum Trigger: Sendable, ExpressibleByStringLiteral {
    /// The text contains one of these strings, with the same case. Avoid strings of two bytes, which slow
    /// down every scan.
    case words([String])
    /// The text contains a digit and one of these layouts, such as `999-99-9999`. In a layout, `9` is a
    /// digit, `h` a hex digit, `A` a capital, `X` a capital, digit or space, `#` a digit or a separator of
    /// digits, and `_` a space, dash or colon.
    case layouts([String])
    /// There is no prefilter, so the pattern runs on every text. Patterns from a team's configuration use
    /// this.
    case always

    package init(stringLiteral word: String) { self = .words([word]) }
  }

  let trigger: Trigger
  /// The expression, in PCRE2 syntax. The value is the first capture group, or the whole match if there is no
  /// group.
  let pattern: String
  /// Whether ordinary data can match by coincidence. If so, a name such as `orderId` cancels the match.
  let yieldsToName: Bool
  /// Removes formatting, such as line breaks and escapes, from the matched text.
  let clean: (@Sendable (Bytes) -> Bytes)?
  /// A checksum or other test that a pattern cannot express.
  let isValid: (@Sendable (Bytes) -> Bool)?
  /// Returns a description of the value that is safe to report, such as a card's issuer.
  let detail: (@Sendable (Bytes) -> String?)?

  package init(
    trigger: Trigger, _ pattern: String, yieldsToName: Bool = false,
    clean: (@Sendable (Bytes) -> Bytes)? = nil,
    isValid: (@Sendable (Bytes) -> Bool)? = nil, detail: (@Sendable (Bytes) -> String?)? = nil
  ) {
    self.trigger = trigger
    self.pattern = pattern
    self.yieldsToName = yieldsToName
    self.clean = clean
    self.isValid = isValid
    self.detail = detail
  }
}
