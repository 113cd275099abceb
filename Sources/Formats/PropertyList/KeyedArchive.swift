import ResidueModel

/// Turns the flat object table of an `NSKeyedArchiver` archive back into a tree, so that each value appears
/// under its key.
///
/// An archived `["token": "abc"]`, stored as references in `NS.keys` and `NS.objects`, becomes
/// `{"token": "abc"}`.
package struct KeyedArchive {
  /// The limit on the tree's depth. Deeper objects are not lost, but are listed under `$unreferenced`.
  private static let maxDepth: Int = 48

  private let objects: [Value]
  private var isVisited: [Bool]
  /// The remaining budget for expanding an object again when several references share it. Once it is spent,
  /// such repeats become null, except for strings and data of up to 256 bytes.
  private var repeatBudget: Int
  private var open: [Int] = []

  /// Returns the archive's object tree, or nil if `plist` is not a keyed archive. If the archive has only a
  /// `root` object, that object is returned directly.
  package static func resolve(_ plist: Value) -> Value? {
    guard let objects = plist["$objects"]?.items, let top = plist["$top"]?.members else { return nil }
    var archive = KeyedArchive(
      objects: objects, isVisited: Array(repeating: false, count: objects.count),
      repeatBudget: objects.count * 4)
    var members = top.map { Value.Member($0.key, archive.expand($0.value)) }
    var unreferenced: [Value] = []
    for index in objects.indices where !archive.isVisited[index] && objects[index]["$classname"] == nil {
      let object = archive.expand(.reference(index))
      if object != .null { unreferenced.append(object) }
    }
    if !unreferenced.isEmpty { members.append(Value.Member("$unreferenced", .list(unreferenced))) }
    return members.count == 1 && members[0].key == "root" ? members[0].value : .map(members)
  }

  private mutating func expand(_ value: Value, depth: Int = 0) -> Value {
    switch value {
    case .reference(let index): object(index, depth: depth)
    case .list(let items): .list(items.map { expand($0, depth: depth + 1) })
    // Converters to JSON, and some other writers, store a reference as the dictionary `{"CF$UID": index}`.
    case .map(let members) where members.count == 1 && members[0].key == "CF$UID":
      members[0].value.int.map { object($0, depth: depth) } ?? value
    case .map(let members): instance(value, members, depth: depth + 1)
    default: value
    }
  }

  private mutating func object(_ index: Int, depth: Int) -> Value {
    guard objects.indices.contains(index), !open.contains(index) else { return .null }
    let object = objects[index]
    if let bytes = object.bytes, bytes.count <= 256 {
      isVisited[index] = true
      return index == 0 && bytes == "$null" ? .null : object
    }
    guard depth < Self.maxDepth else { return .null }
    if isVisited[index] {
      repeatBudget -= Self.weight(of: object)
      guard repeatBudget >= 0 else { return .null }
    }
    isVisited[index] = true
    open.append(index)
    defer { open.removeLast() }
    return expand(object, depth: depth + 1)
  }

  private static func weight(of value: Value) -> Int {
    switch value {
    case .list(let items): items.reduce(1) { $0 + weight(of: $1) }
    case .map(let members): members.reduce(1) { $0 + weight(of: $1.value) }
    default: 1 + (value.bytes?.count ?? 0) / 256
    }
  }

  /// Resolves an archived object's fields, and unwraps Foundation's collections, strings, data and dates.
  private mutating func instance(_ object: Value, _ members: [Value.Member], depth: Int) -> Value {
    if members.count <= 3, let keys = object["NS.keys"]?.items, let values = object["NS.objects"]?.items,
      keys.count == values.count
    {
      return .map(
        zip(keys, values).flatMap { storedKey, storedValue -> [Value.Member] in
          let key = expand(storedKey, depth: depth)
          let value = expand(storedValue, depth: depth)
          guard key.members != nil || key.items != nil else { return [Value.Member(key.asKey, value)] }
          return [Value.Member("key", key), Value.Member("value", value)]
        })
    }
    let fields = members.filter { $0.key != "$class" }
      .map { Value.Member($0.key, expand($0.value, depth: depth)) }
    guard fields.count == 1 else { return .map(fields) }
    switch (fields[0].key, fields[0].value) {
    case ("NS.objects", let value), ("NS.string", let value), ("NS.data", let value), ("NS.bytes", let value):
      return value
    case ("NS.time", .real(let seconds)): return .date(seconds)
    default: return .map(fields)
    }
  }
}
