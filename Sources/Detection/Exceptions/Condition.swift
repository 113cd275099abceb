import ResidueModel

/// When an exception applies. Lists of words are separated by white space.
package struct Condition: Sendable {
  let needsWholeApp: Bool
  private let test: @Sendable (Surroundings) -> Bool

  init(needsWholeApp: Bool = false, _ test: @escaping @Sendable (Surroundings) -> Bool) {
    self.needsWholeApp = needsWholeApp
    self.test = test
  }

  func holds(in surroundings: Surroundings) -> Bool { test(surroundings) }

  static func && (left: Condition, right: Condition) -> Condition {
    Condition { left.test($0) && right.test($0) }
  }

  static func || (left: Condition, right: Condition) -> Condition {
    Condition { left.test($0) || right.test($0) }
  }

  static prefix func ! (condition: Condition) -> Condition { Condition { !condition.test($0) } }

  /// The same value is found under the exception's outcome somewhere in the same app. It cannot be combined.
  static let calledSoElsewhere: Condition = .init(needsWholeApp: true) { _ in false }

  /// The value's name is one of these, in any style.
  static func name(is list: String) -> Condition {
    let names = NameWords.set(list)
    return Condition { names.contains(NameWords.split($0.name).joined()) }
  }

  static func name(has list: String) -> Condition { key(has: list) { [$0.name] } }

  static func name(startsWith list: String) -> Condition {
    let words = NameWords.set(list)
    return Condition { NameWords.split($0.name).first.map(words.contains) == true }
  }

  static func name(endsWith list: String) -> Condition { key(endsWith: list, \.name) }

  static func name(isFileEndingIn list: String) -> Condition {
    let endings = NameWords.set(list)
    return Condition { endings.contains(ending(of: $0.name)) }
  }

  static func name(_ test: @escaping @Sendable (Bytes) -> Bool) -> Condition { Condition { test($0.name) } }

  /// The key right above the value's own.
  static func parent(has list: String) -> Condition { key(has: list) { [$0.parent] } }

  static func parent(endsWith list: String) -> Condition { key(endsWith: list, \.parent) }

  /// Any key above the value's own.
  static func above(has list: String) -> Condition { key(has: list) { $0.keys.dropLast() } }

  /// A neighbour has one of these keys and, if `values` are given, one of those.
  static func neighbour(_ keys: String, is values: String? = nil) -> Condition {
    let (keys, values) = (NameWords.set(keys), values.map(NameWords.set))
    return Condition { surroundings in
      surroundings.neighbours.contains { member in
        keys.contains(member.key.string.lowercased())
          && values.map { $0.contains(member.value.string?.lowercased() ?? "") } != false
      }
    }
  }

  /// The value has at least `count` neighbours, itself included, and all of them pass `test`.
  static func neighbours(atLeast count: Int, all test: @escaping @Sendable (Value) -> Bool) -> Condition {
    Condition { surroundings in
      let neighbours = surroundings.neighbours
      return neighbours.count >= count && neighbours.allSatisfy { test($0.value) }
    }
  }

  /// Its request went to one of these hosts.
  static func host(_ list: String) -> Condition {
    let hosts = NameWords.set(list)
    return Condition { $0.host.map(hosts.contains) == true }
  }

  static func host(hasWord list: String) -> Condition {
    let words = NameWords.set(list)
    return Condition { !words.isDisjoint(with: NameWords.split(Bytes(utf8: $0.host ?? ""))) }
  }

  /// Its file's path ends with one of these patterns.
  static func path(_ list: String) -> Condition {
    let globs = NameWords.set(list).map(PathGlob.init)
    return Condition { surroundings in
      let path = Bytes(utf8: surroundings.filePath).parts(separatedBy: "/")
      return globs.contains { $0.matches(path) }
    }
  }

  static func value(_ test: @escaping @Sendable (Bytes) -> Bool) -> Condition { Condition { test($0.value) } }

  static func value(startsWith list: String) -> Condition {
    let starts = texts(list)
    return value { starts.contains(where: $0.hasPrefix) }
  }

  static func value(endsWith list: String) -> Condition {
    let ends = texts(list)
    return value { ends.contains(where: $0.hasSuffix) }
  }

  /// The running text right before the value.
  static func textBefore(endsWith list: String) -> Condition {
    let ends = texts(list)
    return Condition { surroundings in
      guard let (text, range) = surroundings.passage else { return false }
      return ends.contains(where: text.slice(upTo: range.lowerBound).hasSuffix)
    }
  }

  /// The URL that holds the value has one of these, each `name` or `name=value`, in any case.
  static func address(hasParameter list: String) -> Condition {
    let wanted = NameWords.set(list)
    return Condition { surroundings in
      surroundings.addressParts?.parameters.contains { parameter in
        wanted.contains(parameter) || wanted.contains(String(parameter.prefix { $0 != "=" }))
      } == true
    }
  }

  static func address(isOfFileEndingIn list: String) -> Condition {
    let endings = NameWords.set(list)
    return Condition { $0.addressParts.map { endings.contains(ending(of: $0.path)) } == true }
  }

  static func address(hasHostWord list: String) -> Condition {
    let words = NameWords.set(list)
    return Condition {
      $0.addressParts.map { NameWords.split($0.host).contains(where: words.contains) } == true
    }
  }

  /// Two neighbouring words also count as one, so `allowlist` matches `allow_list`.
  private static func key(has list: String, _ keys: @escaping @Sendable (Surroundings) -> [Bytes])
    -> Condition
  {
    let wanted = NameWords.set(list)
    return Condition { surroundings in
      keys(surroundings).map(NameWords.split).contains { words in
        words.contains(where: wanted.contains)
          || zip(words, words.dropFirst()).contains { wanted.contains($0 + $1) }
      }
    }
  }

  private static func key(endsWith list: String, _ key: @escaping @Sendable (Surroundings) -> Bytes)
    -> Condition
  {
    let words = NameWords.set(list)
    return Condition { NameWords.split(key($0)).last.map(words.contains) == true }
  }

  private static func texts(_ list: String) -> [Bytes] { NameWords.set(list).map(Bytes.init(utf8:)) }

  private static func ending(of path: Bytes) -> String {
    path.lastIndex(of: ".").map { path.slice(from: $0 + 1).string.lowercased() } ?? ""
  }
}
