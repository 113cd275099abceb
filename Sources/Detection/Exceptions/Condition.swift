import ResidueModel

/// A test on a match and its context, which decides whether a ``RuleException`` applies.
///
/// Conditions combine with `&&`, `||` and `!`. For example,
/// `.name(is: "token") && .parent(endsWith: "paging")` holds for the value in `{"paging": {"token": "…"}}`. A
/// parameter named `list` is a string of items separated by white space.
package struct Condition: Sendable {
  /// Whether the condition can be evaluated only after all of an app's files have been read.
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

  /// Holds if the rule in ``RuleException/outcome`` matches the same value elsewhere in the app, as when a
  /// `token` is also stored as `pushToken`. The judge evaluates this itself, so it cannot be combined with
  /// others.
  static let matchesOutcomeElsewhere: Condition = .init(needsWholeApp: true) { _ in false }

  /// Holds if the value's name, with its words joined, is in `tag`. `authtoken` matches `auth_token` and
  /// `authToken`.
  static func name(is tag: Tag) -> Condition { Condition { tag.contains(Lexicon.split($0.name).joined()) } }

  static func name(has tag: Tag) -> Condition { key(has: tag) { [$0.name] } }

  static func name(startsWith tag: Tag) -> Condition {
    Condition { Lexicon.split($0.name).first.map(tag.contains) == true }
  }

  static func name(endsWith tag: Tag) -> Condition { key(endsWith: tag, \.name) }

  static func name(hasFileExtension list: String) -> Condition {
    let extensions = Lexicon.set(list)
    return Condition { extensions.contains(fileExtension(of: $0.name)) }
  }

  /// Holds if the value's whole name matches one of the globs in `list`, ignoring case.
  static func name(matches list: String) -> Condition {
    let patterns = texts(list.lowercased())
    return Condition { surroundings in
      let name = Bytes(utf8: surroundings.name.string.lowercased())
      return patterns.contains { PathGlob.matchesComponent($0, name: name) }
    }
  }

  static func name(_ test: @escaping @Sendable (Bytes) -> Bool) -> Condition { Condition { test($0.name) } }

  /// Holds if the key directly above the value's own key matches `tag`.
  static func parent(has tag: Tag) -> Condition { key(has: tag) { [$0.parent] } }

  static func parent(endsWith tag: Tag) -> Condition { key(endsWith: tag, \.parent) }

  /// Holds if any key above the value's own key matches `tag`.
  static func ancestor(has tag: Tag) -> Condition { key(has: tag) { $0.keys.dropLast() } }

  /// Holds if the value's map or record has one of `keys`. If `values` is given, that key must have one of
  /// them: `.neighbour("platform", is: "apns fcm")` holds beside `"platform": "APNS"`.
  static func neighbour(_ keys: String, is values: String? = nil) -> Condition {
    let keys = Lexicon.set(keys)
    let values = values.map(Lexicon.set)
    return Condition { surroundings in
      surroundings.neighbours.contains { member in
        keys.contains(member.key.string.lowercased())
          && values.map { $0.contains(member.value.string?.lowercased() ?? "") } != false
      }
    }
  }

  /// Holds if the value's map or record has at least `count` members, and all of them pass `test`.
  static func neighbours(atLeast count: Int, all test: @escaping @Sendable (Value) -> Bool) -> Condition {
    Condition { surroundings in
      let neighbours = surroundings.neighbours
      return neighbours.count >= count && neighbours.allSatisfy { test($0.value) }
    }
  }

  /// Holds if the value was sent to or received from one of the hosts in `list`.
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

  /// Holds if the end of the file's path matches one of the globs in `list`.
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

  /// Holds if the text directly before the value ends with one of the strings in `list`.
  static func textBefore(endsWith list: String) -> Condition {
    let ends = texts(list)
    return Condition { surroundings in
      guard let (text, range) = surroundings.passage else { return false }
      return ends.contains(where: text.slice(upTo: range.lowerBound).hasSuffix)
    }
  }

  /// Holds if the URL that contains the value has one of the parameters in `list`. Each is `name` or
  /// `name=value` in lower case, and the URL's case is ignored.
  static func url(hasParameter list: String) -> Condition {
    let wanted = Lexicon.set(list)
    return Condition { surroundings in
      surroundings.urlParts?.parameters.contains { parameter in
        wanted.contains(parameter) || wanted.contains(String(parameter.prefix { $0 != "=" }))
      } == true
    }
  }

  static func url(hasFileExtension list: String) -> Condition {
    let extensions = Lexicon.set(list)
    return Condition { $0.urlParts.map { extensions.contains(fileExtension(of: $0.path)) } == true }
  }

  static func url(hasHostWord tag: Tag) -> Condition {
    Condition {
      $0.urlParts.map { Lexicon.split($0.host).contains(where: tag.contains) } == true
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

  private static func fileExtension(of path: Bytes) -> String {
    path.lastIndex(of: ".").map { path.slice(from: $0 + 1).string.lowercased() } ?? ""
  }
}
