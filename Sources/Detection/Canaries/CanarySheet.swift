import ResidueEssentials
import ResidueModel

/// Formats the values that a UI test will type as a canary file, as JSON or as Swift source.
///
/// The label `first_name` with the value `Jane` becomes the line `first_name='Jane'`, or the Swift constant
/// `Canaries.firstName`.
package struct CanarySheet {
  /// Names that cannot be used for a Swift member, even in backticks.
  private static let reservedNames: Set<String> = ["self", "init"]
  private static let keywords: Set<Substring> = Set(
    """
    as associatedtype break case catch class continue default defer deinit do else enum extension fallthrough false
    fileprivate for func guard if import in inout internal is let nil operator precedencegroup private protocol public
    repeat rethrows return static struct subscript super switch throw throws true try typealias var where while
    """.split(whereSeparator: \.isWhitespace))

  private let values: [(label: String, value: String)]

  /// - Throws: ``UsageError`` if a label or a value cannot be written as one line of a canary file.
  package init(_ values: [(label: String, value: String)]) throws(UsageError) {
    guard !values.contains(where: { $0.label.utf8.contains { $0.is("=") } }) else {
      throw UsageError("a canary's label cannot contain =; choose another label")
    }
    guard !values.contains(where: { ($0.label + $0.value).utf8.contains { $0 < 0x20 && !$0.is("\t") } })
    else {
      throw UsageError(
        "a label or a value has a line break or a control character, which a canary file cannot hold; remove it"
      )
    }
    self.values = values
  }

  /// The text of a canary file. A shell can also source it, if every label is a valid variable name.
  package var lines: String {
    let assignments = values.map { label, value in
      let isPlain = label.utf8.allSatisfy { $0.isAlphanumeric || "_-.".utf8.contains($0) }
      return "\(isPlain ? label : Self.quoted(label))=\(Self.quoted(value))"
    }
    return (["# Values for a test to type."] + assignments).joined(separator: "\n")
  }

  package func json() throws -> String {
    let encoder = JSONEncoder()
    encoder.outputFormatting = .withoutEscapingSlashes
    func literal(_ text: String) throws -> String {
      String(decoding: try encoder.encode(text), as: UTF8.self)
    }
    return "{\n" + (try values.map { "  \(try literal($0)): \(try literal($1))" }).joined(separator: ",\n")
      + "\n}\n"
  }

  package var swiftSource: String {
    var taken = Self.reservedNames
    let constants = values.map { label, value in
      var name = Self.identifier(for: label)
      while !taken.insert(name).inserted { name += "_" }
      return
        "    static let \(Self.keywords.contains(name[...]) ? "`\(name)`" : name) = \(value.debugDescription)\n"
    }
    return
      "// Written by `residue canaries`. Add it to the UI tests' target only.\nenum Canaries {\n\(constants.joined())}\n"
  }

  /// Returns a Swift name for a label: `first_name` becomes `firstName`, and `2fa-code` becomes
  /// `value2faCode`.
  private static func identifier(for label: String) -> String {
    let words = label.unicodeScalars.split {
      !($0.properties.isAlphabetic && ($0.isASCII || $0.value >= 0xC0)) && !("0"..."9").contains($0)
    }.map { String($0) }.map { $0 == $0.uppercased() ? $0.lowercased() : $0 }
    let name = words.enumerated().map { index, word in
      (index == 0 ? word.prefix(1).lowercased() : word.prefix(1).uppercased()) + word.dropFirst()
    }.joined()
    return name.first?.isLetter == true ? name : "value" + name
  }

  /// Quotes text for a shell. Single quotes need no escapes, so double quotes are used only if the text
  /// contains a single quote.
  private static func quoted(_ text: String) -> String {
    guard text.utf8.contains(where: { $0.is("'") }) else { return "'\(text)'" }
    let escaped = text.utf8.flatMap { "\"\\$`".utf8.contains($0) ? [UInt8(ascii: "\\"), $0] : [$0] }
    return "\"\(Bytes(escaped).string)\""
  }
}
