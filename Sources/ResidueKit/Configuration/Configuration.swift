import ResidueEssentials
import ResidueFormats

/// A team's settings, from `residue.json`.
package struct Configuration: Sendable {
  /// The path of the canary file, resolved against the configuration's folder.
  package internal(set) var canaryFile: String?
  /// The threshold: nil when the file sets none, `.some(nil)` for `never`.
  package internal(set) var failOn: Severity??

  /// The file's content, from which a spawned worker reads the same settings.
  let source: Bytes
  var rules: [Rule]
  var title: String?
  var controls: [String] = []
  /// By container id.
  var appNames: [String: String] = [:]
  var accepted: [AcceptedFinding] = []
  var severities: [String: Severity] = [:]

  /// Reads and checks a configuration, which may also name the facts of a plug-in's carvers.
  ///
  /// - Throws: ``UsageError`` naming the key and the line of the first mistake.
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
    let root = try TypedJSON.parse(TypedText.decode(source, what: name), what: name)
    try read(Setting(node: root, key: "", file: name))
  }

  private mutating func read(_ root: Setting) throws(UsageError) {
    let settings = try root.object(allowing: [
      "$schema", "canaryFile", "failOn", "severity", "rules", "accepted", "title", "appNames", "controls",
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
        throw setting.mistake("another rule has this id")
      }
      // A team knows its own values best, so its rules name a value before any but the canary's.
      rules.insert(rule, at: rules.count { $0.origin == .team } + 1)
    }
    for (id, setting) in try settings["severity"]?.object(allowing: rules.map(\.id)) ?? [:] {
      let severity = try setting.severity()
      severities[id] = severity
      for index in rules.indices where rules[index].id == id {
        (rules[index].severity, rules[index].isRatedByTeam) = (severity, true)
      }
    }
    for setting in try settings["accepted"]?.list() ?? [] {
      accepted.append(try AcceptedFinding(setting, rules: rules.map(\.id)))
    }
  }
}
