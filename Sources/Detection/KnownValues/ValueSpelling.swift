import ResidueEssentials
import ResidueFormats
import ResidueModel

/// One way in which an app may rewrite a value before it stores it.
///
/// The canary search and a report's redaction share this list, so every spelling that can be found is also
/// masked. For example, `ValueSpelling.all(of: "+1 555 0100")` includes `15550100`.
package struct ValueSpelling: Sendable {
  /// A quick check that rules out most values before `respell` runs, since a scan masks hundreds of thousands
  /// of them.
  private let applies: @Sendable (Bytes) -> Bool
  private let respell: @Sendable (String) -> [String]

  private init(
    when applies: @escaping @Sendable (Bytes) -> Bool, respell: @escaping @Sendable (String) -> [String]
  ) {
    self.applies = applies
    self.respell = respell
  }

  private static let list: [ValueSpelling] = [
    // Non-ASCII text may be composed or decomposed, as file systems store it. Its upper and lower case are
    // listed too, because the search ignores only the case of ASCII letters.
    ValueSpelling {
      !$0.allSatisfy { $0 < 0x80 }
    } respell: {
      [$0.composed, $0.decomposed] + ($0.count >= 8 ? [$0.uppercased(), $0.lowercased()] : [])
    },
    // A card or phone number may be stored without its separators: `4242 4242` becomes `42424242`.
    ValueSpelling {
      $0.first?.isLetter == false
    } respell: {
      digits(of: $0).map { [$0] } ?? []
    },
    // A value pasted from a document may have gained a no-break space, or a space at either end.
    ValueSpelling {
      $0.trimmed.count < $0.count || !$0.allSatisfy { $0 < 0x80 }
    } respell: {
      [$0.replacing("\u{A0}", with: " ").trimming(where: \.isBlank)]
    },
    // Smart punctuation changes what was typed, and CSV and SQL double a quote.
    ValueSpelling {
      $0.holds("'") || $0.holds("\"") || $0.find("’") != nil
    } respell: { value in
      let quoted = value.split(separator: "\"", omittingEmptySubsequences: false).enumerated()
      return [("'", "’"), ("’", "'"), ("'", "''"), ("\"", "\"\"")].map { value.replacing($0, with: $1) }
        + [quoted.map { ($0 == 0 ? "" : $0 % 2 == 1 ? "“" : "”") + $1 }.joined()]
    },
    // An IBAN or a recovery code may be stored with or without its groups of four.
    ValueSpelling {
      $0.contains(where: \.isDigit) && $0.contains(where: \.isUpper) && !$0.contains(where: \.isLower)
    } respell: { value in
      let compact = Array(value.filter { $0 != " " && $0 != "-" })
      guard compact.count >= 12, compact.allSatisfy({ $0.isNumber || $0.isUppercase }) else { return [] }
      let fours = stride(from: 0, to: compact.count, by: 4).map { String(compact[$0...].prefix(4)) }
      return ["", " ", "-"].map { fours.joined(separator: $0) }
    },
    // Trackers convert an e-mail address to lower case before they hash it.
    ValueSpelling {
      $0.holds("@") && $0.contains { $0.isUpper || $0 >= 0x80 }
    } respell: {
      [$0.lowercased()]
    },
  ]

  /// Returns `value` followed by its other spellings.
  static func all(of value: Bytes) -> [Bytes] {
    list.reduce(into: [value]) { all, spelling in
      guard spelling.applies(value) else { return }
      for form in spelling.respell(value.string).map(Bytes.init(utf8:)) where !all.contains(form) {
        all.append(form)
      }
    }
  }

  /// Returns the digits of a number such as `+1 (555) 0100`. Returns nil for other text, or for under four
  /// digits.
  static func digits(of value: String) -> String? {
    guard value.utf8.allSatisfy({ $0.isDigit || " -()+".utf8.contains($0) }) else { return nil }
    let digits = value.filter(\.isNumber)
    return digits.count >= 4 ? digits : nil
  }

  /// Returns the last nine digits of a phone number, which all its spellings share. Other text is returned
  /// unchanged.
  package static func commonPart(of value: Bytes) -> Bytes {
    value.allSatisfy { $0.isDigit || " +-().".utf8.contains($0) }
      ? Bytes(value.filter(\.isDigit).suffix(9)) : value
  }
}
