import ResidueModel

/// Finds the reference to source code that a logger writes before a message, such as `Login.swift:88`,
/// `Login.swift` or `Login.submit():88`. Such a reference is not user data, so a redacted excerpt may print
/// it.
package struct SourceReference {
  static let expression: String =
    #"(?<![\w.+-])(?:[A-Za-z][\w+]{0,60}\.(?:swift|mm?|c|cpp|kt|dart|[jt]sx?):\d{1,5}"#
    + #"|[A-Z][\w+]{0,60}\.(?:swift|[a-z]\w{0,60}\((?:\w{1,40}:){0,12}\):\d{1,5}))\b"#

  private let pattern: CompiledRegex? = CompiledRegex(Self.expression)

  package init() {}

  /// Returns the name, without its extension, of the first source file that `line` refers to.
  package func file(namedIn line: String) -> String? {
    let text = Bytes(utf8: line)
    return (try? pattern?.ranges(in: text))?.first.map { Bytes(text.slice($0).prefix { !$0.is(".") }).string }
  }
}
