import ResidueFormats
import ResidueModel

/// What a value is called, once the keys above and beside it have had their say.
enum Naming {
  case own(NameMeaning)
  /// Its own name is only `value`, so it stands for whatever holds it.
  case inherited(NameMeaning?)
  /// A neighbour names it, as in `{"name": "password", "value": …}`. The name is a label unless it is a
  /// cookie's.
  case given(Bytes, NameMeaning, isLabel: Bool = true)
}

extension NameCache {
  /// How many of a value's neighbours may name it. Asking all would take quadratic time.
  private static let mostNeighbours: Int = 32

  /// For a key whose meaning needs its surroundings.
  func naming(of entry: Entry, among members: [Value.Member], parent: () -> Bytes?, inherited: NameMeaning?)
    -> Naming
  {
    func neighbour(_ role: NameMeaning.Role) -> Value? {
      members.prefix(Self.mostNeighbours).first {
        $0.value.asName != nil && self.entry(for: $0.key).meaning.role == role
      }?.value
    }
    switch entry.meaning.role {
    case .qualifying where inherited?.namesASecret == true:
      return .own(self.entry(for: Bytes(joining: [entry.name, "_token"])).meaning)
    case .number where inherited?.namesADocument == true || isDocument(type: neighbour(.typing)):
      return documentNumber
    case .number
    where ["card", "cards"].contains(Lexicon.split(parent() ?? "").last)
      && Lexicon.split(entry.name).count == 1:
      return .own(self.entry(for: "card_number" as Bytes).meaning)
    case .holding:
      guard let name = neighbour(.naming)?.asName else {
        return isDocument(type: neighbour(.typing)) ? documentNumber : .inherited(inherited)
      }
      return naming(
        given: name, domain: neighbour(.domain), host: neighbour(.host),
        among: Array(members.prefix(Self.mostNeighbours)))
    default: return .own(entry.meaning)
    }
  }

  /// For a column whose meaning needs its surroundings.
  func naming(of column: Entry, in record: Record) -> Naming {
    switch column.meaning.role {
    case .holding: naming(ofValueIn: record)
    case .number
    where record.identity.last.map({ entry(for: $0).meaning.namesADocument }) == true
      || isDocument(type: neighbours(in: record).first { $0.role == .typing }?.value):
      documentNumber
    default: .own(column.meaning)
    }
  }

  /// The fields that may name another. Every row with a `text` or `value` column asks, so each is looked up only once.
  private func neighbours(in record: Record) -> [(role: NameMeaning.Role, value: Value)] {
    record.fields.indices.prefix(Self.mostNeighbours).compactMap { index in
      guard record.fields[index].value.asName != nil else { return nil }
      let role = entry(for: record.fields[index].name).meaning.role
      switch role {
      case .naming, .identifying, .domain, .host, .typing: return (role, record.fields[index].value)
      default: return nil
      }
    }
  }

  private var documentNumber: Naming { .own(entry(for: "passport_number" as Bytes).meaning) }

  /// Whether a record's `type` is `passport` or the like. `passport_renewal` is none.
  private func isDocument(type: Value?) -> Bool {
    type?.asName.map { entry(for: $0).meaning.candidates.contains { $0.value == .document && !$0.isStrict } }
      == true
  }

  /// For the `value` column of a key-value table.
  private func naming(ofValueIn record: Record) -> Naming {
    let neighbours = neighbours(in: record)
    func neighbour(_ role: NameMeaning.Role) -> Value? { neighbours.first { $0.role == role }?.value }
    // A text id is a name only where it says what a rule looks for. One with a dot is a translation's.
    func isTelling(id: Bytes) -> Bool { entry(for: id).meaning.namesASecret && !id.holds(".") }
    if let name = neighbour(.naming)?.asName
      ?? neighbour(.identifying)?.asName.flatMap({ isTelling(id: $0) ? $0 : nil })
    {
      return naming(
        given: name, domain: neighbour(.domain), host: neighbour(.host),
        among: Position.Group.fields(record.fields).members(upTo: Self.mostNeighbours))
    }
    if isDocument(type: neighbour(.typing)) { return documentNumber }
    // Failing that, the values of a table called `auth_token` are tokens.
    return .inherited(record.identity.last.map { entry(for: $0).meaning })
  }

  /// For a message's field that may be the value of a map's entry.
  func naming(ofEntry key: Bytes?, inherited: NameMeaning?) -> Naming {
    guard let key, case let meaning = entry(for: key).meaning, meaning.namesASecret else {
      return .inherited(inherited)
    }
    return .given(key, meaning)
  }

  /// A map is often written as a list of pairs. Two labels in a row are not one, so the value must convince.
  func member(writtenAsPair items: [Value]) -> Value.Member? {
    guard items.count == 2, case .text(let name) = items[0], name.count <= 64, let value = items[1].bytes,
      entry(for: name).meaning.candidates.contains(where: {
        $0.namesAnyValue && ($0.isBare || $0.value != .password)
      })
    else { return nil }
    let convinces = [ValueKind.password, .token].contains { $0.extract(from: value, strict: true) != nil }
    return convinces ? Value.Member(name, items[1]) : nil
  }

  /// A name and a value with a domain beside them are a cookie.
  private func naming(
    given name: Bytes, domain: Value?, host: @autoclosure () -> Value?,
    among properties: @autoclosure () -> [Value.Member]
  )
    -> Naming
  {
    let own = entry(for: name).meaning
    guard let server = domain ?? (own.namesASecret ? nil : host()),
      case let terms = CookieTerms(properties: properties()),
      domain != nil || !terms.flags.isEmpty
    else { return .given(name, own) }
    return .given(
      name, meaning(ofCookie: name, host: server.bytes?.string, terms: terms, isCopy: true),
      isLabel: name.holds(" "))
  }
}

extension Value {
  /// The text, if it could be the name of another value.
  var asName: Bytes? { bytes.flatMap { (1...200).contains($0.count) ? $0 : nil } }
}
