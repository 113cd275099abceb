/// Parses a custom rule from the configuration, and checks it against its own examples and counterexamples.
enum TeamRule {
  static func read(_ setting: Setting) throws(UsageError) -> Rule {
    let keys = try setting.object(allowing: [
      "id", "title", "severity", "pattern", "names", "why", "fix", "examples", "counterexamples",
    ])
    guard let id = try keys["id"]?.text() else { throw setting.mistake("\"id\" is missing") }
    let examples = try keys["examples"]?.list() ?? []
    let counterexamples = try keys["counterexamples"]?.list() ?? []
    var rule = Rule(
      RuleID(id), try keys["title"]?.text() ?? id, try keys["severity"]?.severity() ?? .medium,
      Advice(
        why: try keys["why"]?.text() ?? "Your team's configuration says that this must not be on disk.",
        fix: try keys["fix"]?.text() ?? "Keep the value in memory or in the Keychain."),
      try test(keys, of: setting), matches: try texts(examples), ignores: try texts(counterexamples))
    rule.origin = .team
    guard !examples.isEmpty || !counterexamples.isEmpty else { return rule }
    let detector = Detector(rules: [.canary, rule])
    for example in examples where Example(try example.text()).rules(by: detector).isEmpty {
      throw example.mistake("the rule does not match this example")
    }
    for example in counterexamples where !Example(try example.text()).rules(by: detector).isEmpty {
      throw example.mistake("the rule matches this counterexample")
    }
    return rule
  }

  private static func texts(_ settings: [Setting]) throws(UsageError) -> [String] {
    try settings.map { setting throws(UsageError) in try setting.text() }
  }

  private static func test(_ keys: [String: Setting], of rule: Setting) throws(UsageError) -> Rule.Test {
    switch (keys["pattern"], keys["names"]) {
    case (let setting?, nil):
      let pattern = try setting.text()
      guard CompiledRegex(pattern) != nil else { throw setting.mistake("not a valid PCRE2 pattern") }
      return .pattern(ValuePattern(trigger: .always, pattern))
    case (nil, let setting?): return .name(NameTest(names: try texts(setting.list())))
    default: throw rule.mistake("give either \"pattern\" or \"names\"")
    }
  }
}
