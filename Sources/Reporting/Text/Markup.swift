import ResidueModel

/// HTML or XML. Only literals are markup: every interpolated string is escaped, so evidence stays text.
struct Markup: ExpressibleByStringInterpolation {
  let source: String

  init(stringLiteral literal: String) { source = literal }

  init(stringInterpolation: StringInterpolation) { source = stringInterpolation.source }

  /// For the program's own style sheet, script and already escaped data.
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
