import ResidueEssentials
import ResidueModel

/// Recognises what a script or a CI system leaves in place of a value, such as `$QA_PASSWORD`.
///
/// Such a canary is refused, because it would never be found and the app would pass. A real password that
/// only resembles a variable, such as `$ecret99!`, is accepted.
enum Placeholder {
  /// The brackets that shells, templates and programming languages put around a variable's name.
  private static let brackets: [(open: String, close: String)] = [
    ("${", "}"), ("$(", ")"), ("$[", "]"), ("{{", "}}"), ("{%", "%}"), ("<%", "%>"), ("<<", ">>"),
    ("#{", "}"), ("%{", "}"), ("\\(", ")"),
  ]
  private static let variablePrefixes: [String] = ["$env:", "process.env.", "os.environ[", "env[\""]
  private static let secretStores: [String] = [
    "op://", "vault://", "ref+vault://", "keeper://", "bw://", "sm://", "secret://",
    "arn:aws:secretsmanager:", "arn:aws:ssm:", "@microsoft.keyvault(",
  ]
  /// The texts that programs print for a missing value. Case matters, since Nil, Null and Nan are also names.
  private static let missingValues: Set<String> = [
    "undefined", "null", "NULL", "nil", "None", "NaN", "(null)", "<null>", "<nil>", "$null",
    "[object Object]",
  ]
  private static let masks: Set<String> = [
    "[masked]", "[redacted]", "[hidden]", "[secure]", "[filtered]", "<redacted>", "<private>", "‹redacted›",
  ]
  /// A lower-case `$name` is a variable only if it contains one of these, as `$qa_password` does. Otherwise
  /// it may be a password, such as `$unshine`.
  private static let variableWords: [String] = [
    "password", "passwd", "passcode", "secret", "token", "email", "phone", "user", "name", "canary", "_pin",
    "_pass",
  ]

  /// Returns what is wrong with `value` as the end of a sentence, such as "is a variable that was not
  /// expanded". Returns nil if someone may have typed the value.
  static func problem(with value: String) -> String? {
    let text = value.trimming(where: \.isBlank)
    let lower = text.lowercased()
    if missingValues.contains(text) { return "is what a program prints when it has no value" }
    if isVariable(text) { return "is a variable that was not expanded" }
    if secretStores.contains(where: lower.hasPrefix) {
      return "is a reference to a secret that was not resolved"
    }
    if text.hasPrefix("Optional(\"") && text.hasSuffix("\")") {
      return "is an optional that was not unwrapped"
    }
    return masks.contains(lower) || !text.isEmpty && text.allSatisfy("*•●".contains)
      ? "is a mask that hides the real value" : nil
  }

  private static func isVariable(_ text: String) -> Bool {
    if brackets.contains(where: { text.hasPrefix($0.open) && text.hasSuffix($0.close) }) { return true }
    if variablePrefixes.contains(where: text.lowercased().hasPrefix) { return true }
    if text.hasPrefix("$") { return isNameOfVariable(text.dropFirst()) }
    if text.hasPrefix("%") && text.hasSuffix("%") { return isNameOfVariable(text.dropFirst().dropLast()) }
    // A variable may also appear within a value, as in `qa+${RUN_ID}@example.com`.
    return text.contains("{") && text.contains(#/\$\{[A-Za-z_][\w.]{2,}\}|\{\{ ?[A-Za-z_][\w.]{2,} ?\}\}/#)
  }

  private static func isNameOfVariable(_ name: Substring) -> Bool {
    guard name.utf8.first?.isDigit == false, name.utf8.allSatisfy({ $0.isAlphanumeric || $0.is("_") }) else {
      return false
    }
    let isUpperCase = !name.utf8.contains(where: \.isLower)
    if isUpperCase && name.contains("_") { return true }
    // Digits suggest a password, as in `$ECRET99` or `$UP3RMAN`. A variable has at most one, at its end.
    guard !name.utf8.dropLast().contains(where: \.isDigit) else { return false }
    return isUpperCase || name == "pin" || variableWords.contains(where: name.lowercased().contains)
  }
}
