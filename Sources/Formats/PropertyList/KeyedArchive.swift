import ResidueModel

/// Turns an NSKeyedArchiver object table back into a tree, so that each value stands under its key.
package struct KeyedArchive {
  /// Longer chains continue under `$unreferenced`.
  private static let deepest: Int = 48

  private let objects: [Value]
  private var isVisited: [Bool]
  /// Shared containers are repeated while this lasts, and are null after their first use beyond it.
  private var repeatBudget: Int
  private var open: [Int] = []

  /// Nil unless `plist` is a keyed archive. An archive of one root object gives that object.
  package static func resolve(_ plist: Value) -> Value? {
    guard let objects = plist["$objects"]?.items, let top = plist["$top"]?.members else { return nil }
    var archive = KeyedArchive(
      objects: objects, isVisited: Array(repeating: false, count: objects.count),
      repeatBudget: objects.count * 4)
    var members = top.map { Value.Member($0.key, archive.resolve($0.value)) }
    var strays: [Value] = []
    for index in objects.indices where !archive.isVisited[index] && objects[index]["$classname"] == nil {
      let stray = archive.resolve(.reference(index))
      if stray != .null { strays.append(stray) }
    }
    if !strays.isEmpty { members.append(Value.Member("$unreferenced", .list(strays))) }
    return members.count == 1 && members[0].key == "root" ? members[0].value : .map(members)
  }

  private mutating func resolve(_ value: Value, depth: Int = 0) -> Value {
    switch value {
    case .reference(let index): object(index, depth: depth)
    case .list(let items): .list(items.map { resolve($0, depth: depth + 1) })
    // Converters to JSON and other writers spell a reference out.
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
    guard depth < Self.deepest else { return .null }
    if isVisited[index] {
      repeatBudget -= Self.weight(of: object)
      guard repeatBudget >= 0 else { return .null }
    }
    isVisited[index] = true
    open.append(index)
    defer { open.removeLast() }
    return resolve(object, depth: depth + 1)
  }

  private static func weight(of value: Value) -> Int {
    switch value {
    case .list(let items): items.reduce(1) { $0 + weight(of: $1) }
    case .map(let members): members.reduce(1) { $0 + weight(of: $1.value) }
    default: 1 + (value.bytes?.count ?? 0) / 256
    }
  }

  private mutating func instance(_ object: Value, _ members: [Value.Member], depth: Int) -> Value {
    if members.count <= 3, let keys = object["NS.keys"]?.items, let values = object["NS.objects"]?.items,
      keys.count == values.count
    {
      return .map(
        zip(keys, values).flatMap { key, value -> [Value.Member] in
          let (key, value) = (resolve(key, depth: depth), resolve(value, depth: depth))
          guard key.members != nil || key.items != nil else { return [Value.Member(key.asKey, value)] }
          return [Value.Member("key", key), Value.Member("value", value)]
        })
    }
    let fields = members.filter { $0.key != "$class" }
      .map { Value.Member($0.key, resolve($0.value, depth: depth)) }
    guard fields.count == 1 else { return .map(fields) }
    switch (fields[0].key, fields[0].value) {
    case ("NS.objects", let value), ("NS.string", let value), ("NS.data", let value), ("NS.bytes", let value):
      return value
    case ("NS.time", .real(let seconds)): return .date(seconds)
    default: return .map(fields)
    }
  }
}
