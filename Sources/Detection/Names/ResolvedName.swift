import ResidueFormats
import ResidueModel

/// The name that applies to a value, once its parent key and its neighbours are taken into account.
///
/// In `{"name": "password", "value": "Fake-Horse7"}`, the name of `Fake-Horse7` is `password` and not
/// `value`.
enum ResolvedName {
  /// The value's own key names it.
  case own(NameMeaning)
  /// The value's key is generic, such as `value`, so the meaning of its parent key or table applies.
  case inherited(NameMeaning?)
  /// A neighbour's value names the value. `isLabel` is true if that name may be the user's text, and false
  /// for a cookie's name.
  case given(Bytes, NameMeaning, isLabel: Bool = true)
}

extension NameCache {
  /// How many neighbours are checked for a value's name. Checking all would take quadratic time.
  private static let mostNeighbours: Int = 32

  /// Resolves a generic key of a map, such as `value` or `number`, from its siblings and its parent.
  func resolveName(
    of entry: Entry, among members: [Value.Member], parent: () -> Bytes?, inherited: NameMeaning?
  )
    -> ResolvedName
  {
    func neighbour(_ role: NameMeaning.Role) -> Value? {
      members.prefix(Self.mostNeighbours).first {
        $0.value.asName != nil && self.entry(for: $0.key).meaning.role == role
      }?.value
    }
    switch entry.meaning.role {
    case .tokenKind where inherited?.namesASecret == true:
      return .own(self.entry(for: Bytes(joining: [entry.name, "_token"])).meaning)
    case .number where inherited?.namesADocument == true || isDocument(type: neighbour(.typeField)):
      return documentNumber
    case .number
    where ["card", "cards"].contains(Lexicon.split(parent() ?? "").last)
      && Lexicon.split(entry.name).count == 1:
      return .own(self.entry(for: "card_number" as Bytes).meaning)
    case .valueField:
      guard let name = neighbour(.nameField)?.asName else {
        return isDocument(type: neighbour(.typeField)) ? documentNumber : .inherited(inherited)
      }
      return resolve(
        givenName: name, domain: neighbour(.domain), host: neighbour(.host),
        among: Array(members.prefix(Self.mostNeighbours)))
    default: return .own(entry.meaning)
    }
  }

  /// Resolves a generic column name, such as `value` or `number`, from the row's other fields and the table's
  /// name.
  func resolveName(of column: Entry, in record: Record) -> ResolvedName {
    switch column.meaning.role {
    case .valueField: resolveValueColumn(in: record)
    case .number
    where record.identity.last.map({ entry(for: $0).meaning.namesADocument }) == true
      || isDocument(type: neighbours(in: record).first { $0.role == .typeField }?.value):
      documentNumber
    default: .own(column.meaning)
    }
  }

  /// Returns the fields that may name another field, with their roles. This runs for every row that has a
  /// `text` or `value` column, so it looks each name up only once.
  private func neighbours(in record: Record) -> [(role: NameMeaning.Role, value: Value)] {
    record.fields.indices.prefix(Self.mostNeighbours).compactMap { index in
      guard record.fields[index].value.asName != nil else { return nil }
      let role = entry(for: record.fields[index].name).meaning.role
      switch role {
      case .nameField, .idField, .domain, .host, .typeField: return (role, record.fields[index].value)
      default: return nil
      }
    }
  }

  private var documentNumber: ResolvedName { .own(entry(for: "passport_number" as Bytes).meaning) }

  /// Returns whether a record's `type` names an identity document. `passport` does, but `passport_renewal`
  /// does not.
  private func isDocument(type: Value?) -> Bool {
    type?.asName.map {
      entry(for: $0).meaning.candidates.contains { $0.valueKind == .document && !$0.isStrict }
    }
      == true
  }

  /// Resolves the name of the `value` column in a row of a key-value table.
  private func resolveValueColumn(in record: Record) -> ResolvedName {
    let neighbours = neighbours(in: record)
    func neighbour(_ role: NameMeaning.Role) -> Value? { neighbours.first { $0.role == role }?.value }
    // A row's id names its value only if it is a secret's name, such as `auth_token`. An id with a dot, such
    // as `login.password`, is a localisation key.
    func isNameOfSecret(id: Bytes) -> Bool { entry(for: id).meaning.namesASecret && !id.holds(".") }
    if let name = neighbour(.nameField)?.asName
      ?? neighbour(.idField)?.asName.flatMap({ isNameOfSecret(id: $0) ? $0 : nil })
    {
      return resolve(
        givenName: name, domain: neighbour(.domain), host: neighbour(.host),
        among: Position.Group.fields(record.fields).members(upTo: Self.mostNeighbours))
    }
    if isDocument(type: neighbour(.typeField)) { return documentNumber }
    // Otherwise use the table's name: the values in a table called `auth_token` are tokens.
    return .inherited(record.identity.last.map { entry(for: $0).meaning })
  }

  /// Resolves the name of a protobuf field that may be the value of a map entry. The entry's `key` names the
  /// value only if it is a secret's name, such as `password`.
  func resolveName(ofEntry key: Bytes?, inherited: NameMeaning?) -> ResolvedName {
    guard let key, case let meaning = entry(for: key).meaning, meaning.namesASecret else {
      return .inherited(inherited)
    }
    return .given(key, meaning)
  }

  /// Returns a two-item list such as `["password", "Fake-Horse7"]` as a key and a value, since maps are often
  /// stored as lists of pairs. The value must clearly be a secret, so that two interface labels do not match.
  func member(writtenAsPair items: [Value]) -> Value.Member? {
    guard items.count == 2, case .text(let name) = items[0], name.count <= 64, let value = items[1].bytes,
      entry(for: name).meaning.candidates.contains(where: {
        $0.indicatesSecret && ($0.isBare || $0.valueKind != .password)
      })
    else { return nil }
    let convinces = [ValueKind.password, .token].contains { $0.extract(from: value, strict: true) != nil }
    return convinces ? Value.Member(name, items[1]) : nil
  }

  /// Resolves a name that a neighbour gives, such as `sid` in `{"name": "sid", "value": …}`. If the record
  /// also has a domain, or a host and cookie flags, the name is treated as a cookie's.
  private func resolve(
    givenName name: Bytes, domain: Value?, host: @autoclosure () -> Value?,
    among properties: @autoclosure () -> [Value.Member]
  )
    -> ResolvedName
  {
    let own = entry(for: name).meaning
    guard let server = domain ?? (own.namesASecret ? nil : host()),
      case let attributes = CookieAttributes(properties: properties()),
      domain != nil || !attributes.flags.isEmpty
    else { return .given(name, own) }
    return .given(
      name, meaning(ofCookie: name, host: server.bytes?.string, attributes: attributes, isCopy: true),
      isLabel: name.holds(" "))
  }
}

extension Value {
  /// The value's text if it could be the name of another value, or nil if it is empty, too long or not text.
  var asName: Bytes? { bytes.flatMap { (1...200).contains($0.count) ? $0 : nil } }
}
