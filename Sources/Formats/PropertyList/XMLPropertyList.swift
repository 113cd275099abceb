import ResidueEssentials
import ResidueModel

/// Reads an XML property list, keeping what comes before any damage.
struct XMLPropertyList {
  private var scanner: XMLScanner
  private var damage: FormatError?

  static func read(_ bytes: Bytes) -> (value: Value, damage: FormatError?) {
    var reader = XMLPropertyList(scanner: XMLScanner(bytes))
    guard let root = reader.nextElement(), root.name == "plist" else {
      return (.null, .invalid("property list", offset: 0))
    }
    let values = root.isEmpty ? [] : reader.children(depth: 0)
    if let wiped = bytes.slice(upTo: reader.scanner.offset).find("\0\0\0\0") {
      reader.damage = reader.damage ?? .invalid("property list", offset: wiped)
    }
    return (values.count > 1 ? .list(values) : values.first ?? .null, reader.damage)
  }

  /// Returns the next child's start tag. Returns nil at the parent's end tag, or after damage.
  private mutating func nextElement() -> (name: Bytes, isEmpty: Bool)? {
    while damage == nil {
      switch scanner.next() {
      case .open(let name, _, let isEmpty): return (name, isEmpty)
      case .close: return nil
      case nil: damage = .truncated("property list", offset: scanner.offset)
      default: continue
      }
    }
    return nil
  }

  private mutating func children(depth: Int) -> [Value] {
    if depth >= Limits.nesting { damage = .limit("nesting depth") }
    var values: [Value] = []
    while let (name, isEmpty) = nextElement() {
      switch name {
      case "array": values.append(.list(isEmpty ? [] : children(depth: depth + 1)))
      case "dict": values.append(Self.dictionary(isEmpty ? [] : children(depth: depth + 1)))
      default: values.append(scalar(name, isEmpty ? Bytes() : content()))
      }
    }
    return values
  }

  private static func dictionary(_ items: [Value]) -> Value {
    if items.count == 2, items[0].bytes == "CF$UID", let index = items[1].int { return .reference(index) }
    return .map(
      stride(from: 0, to: items.count, by: 2).map {
        Value.Member(items[$0].asKey, $0 + 1 < items.count ? items[$0 + 1] : .null)
      })
  }

  private mutating func content() -> Bytes {
    var parts: [Bytes] = []
    while damage == nil {
      switch scanner.next() {
      case .text(let text): parts.append(Escapes.entitiesDecoded(text))
      case .characterData(let text): parts.append(text)
      case .other: continue
      case .close: return Bytes(joining: parts)
      case .open: damage = .invalid("property list element", offset: scanner.offset)
      case nil: damage = .truncated("property list", offset: scanner.offset)
      }
    }
    return Bytes(joining: parts)
  }

  private mutating func scalar(_ name: Bytes, _ content: Bytes) -> Value {
    switch name {
    case "key", "string": return .text(content)
    case "data": return .data(Base64.decode(content))
    case "true": return .bool(true)
    case "false": return .bool(false)
    case "integer":
      let digits = content.trimmed.string
      let number = digits.hasPrefix("0x") ? Int64(digits.dropFirst(2), radix: 16) : Int64(digits)
      return number.map(Value.integer) ?? .text(content)
    case "real": return Double(content.trimmed.string).map(Value.real) ?? .text(content)
    case "date":
      let date = try? Date(content.trimmed.string, strategy: .iso8601)
      return date.map { .date($0.timeIntervalSinceReferenceDate) } ?? .text(content)
    default:
      damage = damage ?? .invalid("property list element", offset: scanner.offset)
      return .text(content)
    }
  }
}
