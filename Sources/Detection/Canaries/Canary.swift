import ResidueEssentials
import ResidueModel

/// A value that a tester typed into the app, and that must not reach the disk.
public struct Canary: Codable, Sendable, CustomStringConvertible, CustomReflectable {
  /// The name that reports use in place of the value.
  public let label: String
  package let value: String
  /// True for the text that `residue search` looks for, which also matches inside a word or number: `locir`
  /// is found in `velociraptor`. Nil or false for any other canary.
  package var isFragment: Bool?

  /// Creates a canary. Line endings around the value are dropped, because a pasted secret often has one that
  /// the typed text does not.
  ///
  /// - Throws: ``UsageError`` if the label or the value is empty, or if the value is a placeholder that
  ///   nobody typed, such as `$QA_PASSWORD`.
  public init(label: String, value: String) throws(UsageError) {
    guard !label.isEmpty else { throw UsageError("a canary has no label; write LABEL=VALUE") }
    // A base64 secret that is given without a label splits at its padding, which leaves a value of only `=`.
    // Accepting it would print the secret as the label.
    guard !value.allSatisfy({ $0.isWhitespace || $0 == "=" }) else {
      throw UsageError("a canary has an empty value; write LABEL=VALUE")
    }
    if let mistake = Self.mistake(in: value) { throw UsageError("a canary \(mistake)") }
    self.init(label: label, unchecked: value)
  }

  package init(label: String, unchecked value: String) {
    self.label = label
    self.value = value.trimming(where: \.isNewline)
  }

  /// Returns why nobody can have typed `value`, or nil if someone can. The text completes an error message,
  /// as in "a canary is a variable that was not expanded; …".
  static func mistake(in value: String) -> String? {
    Placeholder.problem(with: value).map { $0 + "; give the value that was typed" }
  }

  /// Reads `LABEL=VALUE` as given on a command line.
  package static func parse(argument: String) throws(UsageError) -> Canary {
    let bytes = Bytes(utf8: argument)
    guard let equals = bytes.find(byte: UInt8(ascii: "=")) else {
      throw UsageError("a canary needs the form LABEL=VALUE")
    }
    return try Canary(
      label: bytes.slice(upTo: equals).trimmed.string, value: bytes.slice(from: equals + 1).string)
  }

  /// Reads the content of a canary file: `label=value` lines, or a JSON object.
  ///
  /// - Throws: ``UsageError`` with the number of the bad line, never its text.
  package static func parse(file: Bytes) throws(UsageError) -> [Canary] { try CanaryFile.parse(file) }

  /// The canary's label without its value, so that printing a canary does not leak it.
  public var description: String { label }

  public var customMirror: Mirror { Mirror(self, children: ["label": label]) }
}
