import ResidueEssentials
import ResidueFormats

/// A team's settings, from `residue.json`.
package struct Configuration: Sendable {
  /// The path of the canary file, resolved against the configuration's folder.
  package internal(set) var canaryFile: String?
  /// The lowest severity that fails the run. Nil if the file does not set it, and `.some(nil)` for `never`.
  package internal(set) var failOn: Severity??

  /// The file's bytes, from which a spawned worker parses the same settings.
  let source: Bytes
  /// All rules, built-in and custom, in order of precedence and with the configured severities.
  var rules: [Rule]
  var title: String?
  /// The labels of the control canaries.
  var controls: [String] = []
  /// The display names of containers, by container id.
  var appNames: [String: String] = [:]
  var accepted: [AcceptedFinding] = []
  var marks: [MarkEntry] = []
  /// The lines of the report's cover. Nil if the file has no `engagement`, so that a stored report keeps its
  /// own.
  var engagement: [CoverLine]?
  /// The tester's own results, by MASTG test id.
  var testerResults: [String: TesterResult] = [:]
  /// The overridden severities, by rule id.
  var severities: [String: Severity] = [:]

  /// Reads and validates a configuration. It may refer to the rules that the custom `carvers` declare.
  ///
  /// - Throws: ``UsageError`` with the key and the line of the first mistake.
  package init(contentsOfFile path: String, carvers: [any Carver] = []) throws(UsageError) {
    let url = URL(fileURLWithPath: path)
    let source = try Bytes(contentsOfFile: path, called: "the configuration")
    try self.init(source: source, name: url.lastPathComponent.withVisibleControls, carvers: carvers)
    canaryFile = canaryFile.map {
      $0.hasPrefix("/") ? $0 : url.deletingLastPathComponent().appendingPathComponent($0).path
    }
  }

  init(source: Bytes, name: String, carvers: [any Carver]) throws(UsageError) {
    self.source = source
    rules = Rule.builtIn.adding(factsOf: carvers)
    let root = try HandwrittenJSON.parse(UserTextFile.decode(source, what: name), what: name)
    try read(Setting(node: root, key: "", file: name))
  }

  private mutating func read(_ root: Setting) throws(UsageError) {
    let settings = try root.object(allowing: [
      "$schema", "canaryFile", "failOn", "severity", "rules", "accepted", "title", "appNames", "controls",
      "marks", "engagement", "tests",
    ])
    canaryFile = try settings["canaryFile"]?.text()
    for setting in try settings["controls"]?.list() ?? [] { controls.append(try setting.text()) }
    title = try settings["title"]?.text()
    for (id, name) in try settings["appNames"]?.object(allowing: nil) ?? [:] {
      appNames[id] = try name.text()
    }
    if let setting = settings["failOn"] {
      failOn = .some(try setting.text() == "never" ? nil : setting.severity())
    }
    for setting in try settings["rules"]?.list() ?? [] {
      let rule = try TeamRule.read(setting)
      guard !rules.contains(where: { $0.id == rule.id }) else {
        throw setting.mistake("another rule already has this id; choose a different one")
      }
      // Custom rules take precedence over all built-in rules except the canary rule, which is first.
      rules.insert(rule, at: rules.count { $0.origin == .team } + 1)
    }
    for (id, setting) in try settings["severity"]?.object(allowing: rules.map(\.id)) ?? [:] {
      let severity = try setting.severity()
      severities[id] = severity
      for index in rules.indices where rules[index].id == id {
        rules[index].severity = severity
        rules[index].isRatedByTeam = true
      }
    }
    for setting in try settings["accepted"]?.list() ?? [] {
      accepted.append(try AcceptedFinding(setting, rules: rules.map(\.id)))
    }
    for setting in try settings["marks"]?.list() ?? [] {
      marks.append(try MarkEntry(setting, rules: rules.map(\.id)))
    }
    if let lines = try settings["engagement"]?.members() {
      engagement = try lines.map { line throws(UsageError) in
        CoverLine(label: line.key, text: try line.setting.text())
      }
    }
    for (id, setting) in try settings["tests"]?.members() ?? [] {
      testerResults[id] = try Self.testerResult(setting, of: id)
    }
  }

  private static func testerResult(_ setting: Setting, of id: String) throws(UsageError) -> TesterResult {
    let prefix = "MASTG-TEST-"
    guard id.hasPrefix(prefix), id.utf8.count == prefix.utf8.count + 4,
      id.utf8.suffix(4).allSatisfy(\.isDigit)
    else {
      throw setting.mistake("expected the id of a MASTG test, such as MASTG-TEST-0299")
    }
    let keys = try setting.object(allowing: ["result", "note"])
    guard !keys.isEmpty else { throw setting.mistake("give a \"result\" or a \"note\"") }
    let result = try keys["result"].flatMap { setting throws(UsageError) in
      TestOutcome(rawValue: try setting.text())
    }
    if let setting = keys["result"], result == nil {
      throw setting.mistake("expected passed, failed, review or not-tested")
    }
    return TesterResult(result: result, note: try keys["note"]?.text())
  }
}
