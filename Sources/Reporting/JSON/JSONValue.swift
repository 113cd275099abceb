/// A JSON value that can be written as a Swift literal, for documents that are never read back. A dictionary
/// literal omits its `.null` members, so `["a": "x", "b": .null]` encodes as `{"a": "x"}`.
enum JSONValue: Encodable {
  case null
  case bool(Bool)
  case number(Int)
  case string(String)
  case array([JSONValue])
  case object([String: JSONValue])

  static func strings(_ texts: [String]) -> JSONValue { .array(texts.map(string)) }

  static func optional(_ text: String?) -> JSONValue { text.map(string) ?? .null }

  func encode(to encoder: any Encoder) throws {
    var container = encoder.singleValueContainer()
    switch self {
    case .null: try container.encodeNil()
    case .bool(let value): try container.encode(value)
    case .number(let value): try container.encode(value)
    case .string(let value): try container.encode(value)
    case .array(let values): try container.encode(values)
    case .object(let members): try container.encode(members)
    }
  }
}

extension JSONValue: ExpressibleByStringInterpolation, ExpressibleByArrayLiteral,
  ExpressibleByDictionaryLiteral
{
  init(stringLiteral text: String) { self = .string(text) }

  init(arrayLiteral values: JSONValue...) { self = .array(values) }

  init(dictionaryLiteral members: (String, JSONValue)...) {
    self = .object(
      members.reduce(into: [:]) { object, member in
        if case .null = member.1 { return }
        object[member.0] = member.1
      })
  }
}
