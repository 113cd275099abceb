import ResidueModel

/// What a value looks like when it says what it is.
package struct Shape: Sendable {
  /// A cheap pattern that any text with a match also matches. Vectorscan runs all triggers at once.
  let trigger: String
  /// PCRE2; the first group, if any, is the value.
  let pattern: String
  /// Whether chance produces this shape, so that a name such as `orderId` explains it away.
  let yieldsToName: Bool
  /// Whether every match has a digit. Such triggers are slow, and most text can skip them.
  let isNumeric: Bool
  /// Takes out of a match what is only layout.
  let clean: (@Sendable (Bytes) -> Bytes)?
  /// A checksum or other test that a pattern cannot express.
  let isValid: (@Sendable (Bytes) -> Bool)?
  /// Something about the value that is safe to report.
  let detail: (@Sendable (Bytes) -> String?)?

  package init(
    trigger: String, _ pattern: String, yieldsToName: Bool = false, isNumeric: Bool = false,
    clean: (@Sendable (Bytes) -> Bytes)? = nil,
    isValid: (@Sendable (Bytes) -> Bool)? = nil, detail: (@Sendable (Bytes) -> String?)? = nil
  ) {
    self.trigger = trigger
    self.pattern = pattern
    self.yieldsToName = yieldsToName
    self.isNumeric = isNumeric
    self.clean = clean
    self.isValid = isValid
    self.detail = detail
  }
}
