import ResidueModel

/// Works out what a value is called from the keys above and beside it.
extension Inspector {
  /// A parent that says what a bare `token`, `number` or `pincode` is, and the name that the two stand for.
  private static let qualifiers: [(key: String, parents: Set<String>, name: Bytes)] = [
    ("token", NameWords.set("apns push fcm gcm voip notification notifications"), "push_token"),
    ("token", NameWords.set("pagination paging cursor"), "page_token"),
    ("number", NameWords.set("card cards"), "card_number"),
    ("pincode", NameWords.set("address addresses shipping billing"), "postal_pincode"),
  ]

  /// Under these, `password` names a form's field, and its value is a message or a setting.
  private static let formParents: Set<String> = NameWords.set(
    "errors validation validations features flags labels placeholders")

  /// For a name that needs its surroundings. The last step is the name itself.
  func meaning(of entry: NameCache.Entry, among members: [Value.Member]) -> NameMeaning {
    let key = entry.name.string.lowercased()
    let parent = NameWords.split(parentKey ?? Bytes()).last ?? ""
    if let qualifier = Self.qualifiers.first(where: { $0.key == key && $0.parents.contains(parent) }) {
      return names.entry(for: qualifier.name).meaning
    }
    if Self.formParents.contains(parent), entry.meaning.candidates.contains(where: { $0.value == .password })
    {
      return entry.meaning.doubted
    }
    guard key == "token" else { return entry.meaning }
    for sibling in members.prefix(64) {
      // Mixpanel puts its project's public token into every event.
      if sibling.key == "mp_lib" { return names.entry(for: "project_token" as Bytes).meaning }
      if sibling.key == "platform" || sibling.key == "type",
        ["apns", "fcm"].contains(sibling.value.string?.lowercased())
      {
        return names.entry(for: "push_token" as Bytes).meaning
      }
    }
    return entry.meaning
  }

  private var parentKey: Bytes? {
    for step in steps.dropLast().reversed() {
      if case .key(let key) = step { return key }
      if case .name(let name) = step { return Bytes(utf8: name) }
    }
    return nil
  }

  /// `{"name": "password", "value": …}` and key-value tables name a value by its neighbour. Without one,
  /// `value` stands for whatever its parent is called. With a domain beside it, it is a cookie.
  func inspect(_ value: Value, namedBySibling name: Bytes?, isCookie: Bool = false, _ context: Context) {
    guard let name else { return inspect(value, context) }
    let own = steps.popLast()
    within(.key(name)) {
      inspect(
        value, named: isCookie ? names.meaning(ofCookie: name) : names.entry(for: name).meaning, context)
    }
    if let own { steps.append(own) }
  }

  func inspect(held value: Value, among members: [Value.Member], _ context: Context) {
    let siblings = members.prefix(32)
    let name = siblings.first { $0.value.isName && names.entry(for: $0.key).meaning.role == .naming }
    let isCookie = name != nil && siblings.contains { names.entry(for: $0.key).meaning.role == .domain }
    inspect(value, namedBySibling: name?.value.bytes, isCookie: isCookie, context)
  }

  func inspect(held value: Value, in record: Record, _ context: Context) {
    func first(_ role: NameMeaning.Role) -> Bytes? {
      record.fields.prefix(32).first { $0.value.isName && names.entry(for: $0.name).meaning.role == role }?
        .value.bytes
    }
    // A text id is a name only where it says what a rule looks for. One with a dot is a translation's.
    let name =
      first(.naming)
      ?? first(.identifying).flatMap {
        names.entry(for: $0).meaning.candidates.isEmpty || $0.contains(0x2E) ? nil : $0
      }
    // Failing that, the `value` column of a table called `auth_token` is one.
    let table = name == nil ? record.identity.last.map { names.entry(for: $0).meaning } : nil
    inspect(value, namedBySibling: name, isCookie: name != nil && first(.domain) != nil, context.named(table))
  }
}

extension Value {
  /// Whether this could be the name of another value.
  var isName: Bool { bytes.map { (1...200).contains($0.count) } == true }
}
