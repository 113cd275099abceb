import ResidueModel

/// HTML or XML text. Only string literals are treated as markup. Every interpolated `String` is escaped, so
/// that text from the evidence cannot inject tags.
///
/// For example, with `name` set to `a<b`, the literal `"<td>\(name)</td>"` gives `<td>a&lt;b</td>`.
struct Markup: ExpressibleByStringInterpolation {
  let source: String

  init(stringLiteral literal: String) { source = literal }

  init(stringInterpolation: StringInterpolation) { source = stringInterpolation.source }

  /// Wraps text without escaping it. Use this only for residue's own style sheet, script and Content Security
  /// Policy, and for data that is already escaped.
  init(trusted source: String) { self.source = source }

  struct StringInterpolation: StringInterpolationProtocol {
    fileprivate var source: String = ""

    init(literalCapacity: Int, interpolationCount: Int) { source.reserveCapacity(literalCapacity) }

    mutating func appendLiteral(_ literal: String) { source += literal }

    mutating func appendInterpolation(_ number: Int) { source += String(number) }

    mutating func appendInterpolation(_ markup: Markup?) { source += markup?.source ?? "" }

    mutating func appendInterpolation(each parts: [Markup]) {
      for part in parts { source += part.source }
    }

    mutating func appendInterpolation(_ text: String) {
      for scalar in text.withVisibleControls.unicodeScalars {
        switch scalar {
        case "&": source += "&amp;"
        case "<": source += "&lt;"
        case ">": source += "&gt;"
        case "\"": source += "&quot;"
        case "'": source += "&#39;"
        default: source.unicodeScalars.append(scalar)
        }
      }
    }
  }
}
