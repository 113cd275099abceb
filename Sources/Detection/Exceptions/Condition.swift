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
  static func name(is tag: Tag) -> Condition { Condition { tag.contains(Lexicon.split($0.name).joined()) } }

  static func name(has tag: Tag) -> Condition { key(has: tag) { [$0.name] } }

  static func name(startsWith tag: Tag) -> Condition {
    Condition { Lexicon.split($0.name).first.map(tag.contains) == true }
  }

  static func name(endsWith tag: Tag) -> Condition { key(endsWith: tag, \.name) }

  static func name(isFileEndingIn list: String) -> Condition {
    let endings = Lexicon.set(list)
    return Condition { endings.contains(ending(of: $0.name)) }
  }

  /// The value's whole name is one of these, in any case. `*` is any run of characters.
  static func name(matches list: String) -> Condition {
    let patterns = texts(list.lowercased())
    return Condition { surroundings in
      let name = Bytes(utf8: surroundings.name.string.lowercased())
      return patterns.contains { PathGlob.matches($0, name: name) }
    }
  }

  static func name(_ test: @escaping @Sendable (Bytes) -> Bool) -> Condition { Condition { test($0.name) } }

  /// The key right above the value's own.
  static func parent(has tag: Tag) -> Condition { key(has: tag) { [$0.parent] } }

  static func parent(endsWith tag: Tag) -> Condition { key(endsWith: tag, \.parent) }

  /// Any key above the value's own.
  static func above(has tag: Tag) -> Condition { key(has: tag) { $0.keys.dropLast() } }

  /// A neighbour has one of these keys and, if `values` are given, one of those.
  static func neighbour(_ keys: String, is values: String? = nil) -> Condition {
    let (keys, values) = (Lexicon.set(keys), values.map(Lexicon.set))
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
    let hosts = Lexicon.set(list)
    return Condition { $0.host.map(hosts.contains) == true }
  }

  static func host(hasWord tag: Tag) -> Condition {
    Condition { Lexicon.split($0.host ?? "").contains(where: tag.contains) }
  }

  static func cookieHost(hasWord tag: Tag) -> Condition {
    Condition { Lexicon.split($0.cookieHost ?? "").contains(where: tag.contains) }
  }

  /// Its file's path ends with one of these patterns.
  static func path(_ list: String) -> Condition {
    let globs = Lexicon.set(list).map(PathGlob.init)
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
    let wanted = Lexicon.set(list)
    return Condition { surroundings in
      surroundings.addressParts?.parameters.contains { parameter in
        wanted.contains(parameter) || wanted.contains(String(parameter.prefix { $0 != "=" }))
      } == true
    }
  }

  static func address(isOfFileEndingIn list: String) -> Condition {
    let endings = Lexicon.set(list)
    return Condition { $0.addressParts.map { endings.contains(ending(of: $0.path)) } == true }
  }

  static func address(hasHostWord tag: Tag) -> Condition {
    Condition {
      $0.addressParts.map { Lexicon.split($0.host).contains(where: tag.contains) } == true
    }
  }

  private static func key(has tag: Tag, _ keys: @escaping @Sendable (Surroundings) -> [Bytes]) -> Condition {
    Condition { keys($0).contains { Lexicon.split($0).has(tag) } }
  }

  private static func key(endsWith tag: Tag, _ key: @escaping @Sendable (Surroundings) -> Bytes) -> Condition
  {
    Condition { Lexicon.split(key($0)).ends(with: tag) }
  }

  private static func texts(_ list: String) -> [Bytes] { Lexicon.set(list).map(Bytes.init(utf8:)) }

  private static func ending(of path: Bytes) -> String {
    path.lastIndex(of: ".").map { path.slice(from: $0 + 1).string.lowercased() } ?? ""
  }
}
