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

  /// The key above the value's own ends with one of these words.
  static func parent(endsWith list: String) -> Condition {
    let words = NameWords.set(list)
    return Condition {
      $0.keys.dropLast().last.flatMap { NameWords.split($0).last }.map(words.contains) == true
    }
  }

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

  /// Its file's path ends with one of these patterns.
  static func path(_ list: String) -> Condition {
    let globs = NameWords.set(list).map(PathGlob.init)
    return Condition { surroundings in
      let path = Bytes(utf8: surroundings.filePath).parts(separatedBy: "/")
      return globs.contains { $0.matches(path) }
    }
  }

  static func value(_ test: @escaping @Sendable (Bytes) -> Bool) -> Condition { Condition { test($0.value) } }
}
