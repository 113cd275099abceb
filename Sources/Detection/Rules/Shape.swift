import ResidueModel

/// What a value looks like when it says what it is.
package struct Shape: Sendable {
  /// What any text with a match has. One pass finds all triggers, and only then is a pattern run.
  package enum Trigger: Sendable, ExpressibleByStringLiteral {
    /// One of these, in its own case. A word of two bytes slows every scan.
    case words([String])
    /// One of these, in a text with a digit. `9` is a digit, `h` a hex digit, `A` a capital, `X` a capital, digit or
    /// space, `#` a digit or what groups digits, and `_` a space, dash or colon.
    case layouts([String])
    /// None: the pattern runs on every text, as a team's does.
    case always

    package init(stringLiteral word: String) { self = .words([word]) }
  }

  let trigger: Trigger
  /// PCRE2; the first group, if any, is the value.
  let pattern: String
  /// Whether chance produces this shape, so that a name such as `orderId` explains it away.
  let yieldsToName: Bool
  /// Takes out of a match what is only layout.
  let clean: (@Sendable (Bytes) -> Bytes)?
  /// A checksum or other test that a pattern cannot express.
  let isValid: (@Sendable (Bytes) -> Bool)?
  /// Something about the value that is safe to report.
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
