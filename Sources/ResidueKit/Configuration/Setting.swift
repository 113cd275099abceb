import ResidueFormats

/// A JSON value in the configuration, with its key and line for error messages.
///
/// An error reads, for example: `residue.json, line 4: "failOn": expected text in quotes`.
struct Setting {
  let node: HandwrittenJSON.Node
  /// The key path, such as `accepted[0].reason`. Empty for the top-level object.
  let key: String
  let file: String

  var origin: String { "\(file), line \(node.line)" }

  func mistake(_ problem: String) -> UsageError {
    UsageError("\(origin): \(key.isEmpty ? "" : "\"\(key)\": ")\(problem)".withVisibleControls)
  }

  /// Returns an object's members by key, without those that are null. Throws for a key that is not in `keys`,
  /// unless `keys` is nil.
  func object(allowing keys: [String]?) throws(UsageError) -> [String: Setting] {
    guard let members = node.members else { throw mistake("expected an object in { }") }
    var settings: [String: Setting] = [:]
    for member in members {
      let setting = Setting(
        node: member.node, key: key.isEmpty ? member.key : "\(key).\(member.key)", file: file)
      if let keys, !keys.contains(member.key) {
        // More than 12 allowed keys means that they are rule ids, which are too many to print.
        let choices =
          keys.count > 12
          ? "`residue rules` lists the valid ids" : "the keys are \(keys.joined(separator: ", "))"
        throw setting.mistake("unknown key; \(choices)")
      }
      guard settings[member.key] == nil else { throw setting.mistake("the key is given twice") }
      if member.node.literal != "null" { settings[member.key] = setting }
    }
    return settings
  }

  /// Returns an object's members in the order of the file. Any key is allowed.
  func members() throws(UsageError) -> [(key: String, setting: Setting)] {
    let settings = try object(allowing: nil)
    return (node.members ?? []).compactMap { member in settings[member.key].map { (member.key, $0) } }
  }

  func list() throws(UsageError) -> [Setting] {
    guard let items = node.items else { throw mistake("expected a list in [ ]") }
    return items.enumerated().map { Setting(node: $1, key: "\(key)[\($0)]", file: file) }
  }

  func text(ifEmpty problem: String = "it is empty; write some text, or leave it out") throws(UsageError)
    -> String
  {
    guard let text = node.text else { throw mistake("expected text in quotes") }
    guard !text.allSatisfy(\.isWhitespace) else { throw mistake(problem) }
    return text
  }

  func flag() throws(UsageError) -> Bool {
    guard let flag = node.literal.flatMap(Bool.init) else {
      throw mistake("expected true or false, without quotes")
    }
    return flag
  }

  func severity() throws(UsageError) -> Severity {
    guard let severity = Severity(rawValue: Bytes(utf8: try text()).trimmed.string.lowercased()) else {
      throw mistake("expected info, low, medium, high or critical")
    }
    return severity
  }
}
