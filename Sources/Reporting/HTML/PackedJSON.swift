import ResidueModel

/// Compact JSON in which each distinct value is written once, because paths, advice and member names repeat
/// often.
///
/// The output is a list of entries, and the last entry is the whole value. Arrays and objects refer to
/// earlier entries by index. `report.js` unpacks it. For example, `[{"app": "a"}, "a"]` becomes this, where
/// `k` and `v` point to an object's keys and values:
/// `["app", [0], "a", {"k": 1, "v": [2]}, [3, 2]]`
struct PackedJSON {
  private enum Entry: Hashable {
    case null
    case bool(Bool)
    case number(Int)
    case string(String)
    case array([Int])
    case object(keys: Int, values: [Int])
  }

  private var positions: [Entry: Int] = [:]
  private var entries: [JSONValue] = []

  /// Returns the packed JSON for a `<script>` element. Every `<` is escaped so that the text cannot close the
  /// element, and control characters are made visible.
  static func markup(of value: JSONValue) -> Markup {
    var packed = PackedJSON()
    _ = packed.add(value)
    let text = JSONReport.encode(packed.entries, pretty: false)
    let pieces = text.utf8.split(separator: UInt8(ascii: "<"), omittingEmptySubsequences: false)
    return Markup(trusted: pieces.map { String(Substring($0)) }.joined(separator: #"\u003c"#))
  }

  private mutating func add(_ value: JSONValue) -> Int {
    func numbers(_ positions: [Int]) -> JSONValue { .array(positions.map(JSONValue.number)) }
    switch value {
    case .null: return position(of: .null, writing: value)
    case .bool(let flag): return position(of: .bool(flag), writing: value)
    case .number(let number): return position(of: .number(number), writing: value)
    case .string(let text): return position(of: .string(text), writing: .string(text.withVisibleControls))
    case .array(let elements):
      let values = elements.map { add($0) }
      return position(of: .array(values), writing: numbers(values))
    case .object(let unordered):
      let members = unordered.sorted { $0.key < $1.key }
      let keys = add(.strings(members.map(\.key)))
      let values = members.map { add($0.value) }
      return position(
        of: .object(keys: keys, values: values), writing: ["k": .number(keys), "v": numbers(values)])
    }
  }

  private mutating func position(of entry: Entry, writing json: @autoclosure () -> JSONValue) -> Int {
    if let known = positions[entry] { return known }
    positions[entry] = entries.count
    entries.append(json())
    return entries.count - 1
  }
}
