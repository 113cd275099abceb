import ResidueModel

/// Counts one file's personal data by column or list. A few matches stand for all the values of each.
final class Census {
  private final class Column {
    var samples: [Match] = []
    var values: Set<Int> = []
    var count: Int = 0
    /// Values beyond the samples that an app might make a name of.
    var names: [Bytes] = []
  }

  /// The records at one kind of place.
  private final class Group {
    let setting: RecordSetting
    var columns: [ColumnKey: Column] = [:]

    init(setting: RecordSetting) { self.setting = setting }
  }

  private struct ColumnKey: Hashable {
    let rule: RuleID
    let key: Bytes
    let isRemnant: Bool
  }

  private static let mostSamples: Int = 5
  private static let mostNames: Int = Limits.findings

  private let detector: Detector
  private let position: Position
  private let locator: Locator
  private let names: NameCache
  private let budget: Budget
  private var groups: [Int: Group] = [:]
  private var columns: [Column] = []
  private var liveValues: Set<Int> = []
  private var identity: (stored: [String], hash: Int) = ([], 0)

  init(_ detector: Detector, at position: Position, locator: Locator, names: NameCache, budget: Budget) {
    self.detector = detector
    self.position = position
    self.locator = locator
    self.names = names
    self.budget = budget
  }

  func count(_ members: [Value.Member], _ context: Context) {
    count(
      members.lazy.map {
        PersonalRecord.Field(key: $0.key, value: $0.value, aspects: self.aspects(of: $0.key))
      }, context)
  }

  func count(_ record: Record, _ context: Context) {
    let fields = record.fields.lazy.filter(\.isNamedByApp).map { field in
      let entry = self.names.entry(for: field.name)
      let aspects = field.alias.map { self.names.entry(for: $0).meaning.aspects } ?? entry.meaning.aspects
      return PersonalRecord.Field(key: entry.name, value: field.value, aspects: aspects)
    }
    count(fields, context)
  }

  /// Coordinates in running text, an address or a cookie.
  func count(positionsIn text: Bytes, _ context: Context) {
    // A map counts the value under such a key itself.
    let isNamed = context.name?.aspects.contains(.position) == true
    guard context.isCounted, !isNamed || text.count > 64 || context.isInCookie else { return }
    for (point, range) in Coordinates.pairs(in: text, needingCue: !isNamed) {
      guard let group = group() else { return }
      let lead = RecordSetting(names: [Bytes(text[..<range.lowerBound].suffix(40))])
      let isOwn = isNamed || text.has("> +/-", at: range.upperBound) || lead.contains(.whereabouts)
      let datum = PersonalRecord.Datum(
        rule: .location, key: "", value: point.text, isLowered: !isOwn || group.setting.contains(.published))
      add(datum, to: group, at: (text, range), context)
    }
  }

  /// What has been counted since the last call.
  func takeTallies() -> [Tally] {
    defer { (groups, columns, liveValues) = ([:], [], []) }
    return columns.map { column in
      Tally(samples: column.samples, count: column.count, distinct: column.values.count, names: column.names)
    }
  }

  private func aspects(of key: Bytes) -> Aspects { names.entry(for: key).meaning.aspects }

  private func count(_ all: some Sequence<PersonalRecord.Field>, _ context: Context) {
    let fields = all.filter { !$0.aspects.isEmpty && $0.value.isPresent && !$0.value.defines($0.key) }
    guard context.isCounted, fields.contains(where: { !$0.aspects.isDisjoint(with: .subjects) }),
      let group = group()
    else {
      return
    }
    let setting = context.isLog ? group.setting.subtracting(.wording) : group.setting
    for datum in PersonalRecord(fields, in: setting).data { add(datum, to: group, context) }
  }

  private func add(
    _ datum: PersonalRecord.Datum, to group: Group, at passage: (Bytes, Range<Int>)? = nil, _ context: Context
  ) {
    guard let rule = detector.index(of: datum.rule) else { return }
    let hash = datum.value.hashValue &+ rule
    // An older copy of a row that is still there is no second leak.
    if !context.isRemnant { liveValues.insert(hash) } else if liveValues.contains(hash) { return }
    let key = ColumnKey(rule: datum.rule, key: datum.key, isRemnant: context.isRemnant)
    let column = group.columns[key] ?? Column()
    if column.count == 0 {
      group.columns[ColumnKey(rule: key.rule, key: key.key.detached, isRemnant: key.isRemnant)] = column
      columns.append(column)
    }
    column.count += 1
    guard column.values.insert(hash).inserted else { return }
    if column.samples.count < Self.mostSamples {
      var find = Locator.Find(rule: rule, value: datum.value, passage: passage)
      find.steps = datum.key.isEmpty ? [] : [.key(datum.key.string)]
      (find.isLowered, find.isOfColumn) = (datum.isLowered, true)
      column.samples += locator.matches(find, context)
    } else if datum.rule.mayBeMadeIntoName, column.names.count < Self.mostNames {
      column.names.append(datum.value.detached)
    }
  }

  /// Nil once the file has more kinds of place than it may, which is then a gap.
  private func group() -> Group? {
    let stored = position.record?.identity ?? []
    if stored != identity.stored { identity = (stored, stored.map { PlaceTemplate.of($0) }.hashValue) }
    var hash = identity.hash
    for move in position.moves { hash = hash &* 1_000_003 &+ self.hash(of: move) }
    if let group = groups[hash] { return group }
    guard groups.count < Limits.findings else {
      budget.giveUp(.limit("findings per file"))
      return nil
    }
    let keys = position.moves.reversed().map(\.columnStep).filter { $0.kind == .key }.map(\.text)
    // Of an address, the end of its path says what was asked for. Of a file's path, its name and folder do.
    func parts(_ path: Bytes) -> [Bytes] { path.parts(separatedBy: "/").filter { !$0.isEmpty } }
    let store = stored.reversed().map(Bytes.init(utf8:)).flatMap {
      parts($0).dropFirst($0.find("://") == nil ? 0 : 2).suffix(3).reversed()
    }
    let file = parts(Bytes(utf8: position.filePath())).suffix(2).reversed()
      .map { $0.slice(upTo: $0.find(".") ?? $0.count) }.filter {
        $0 != "Application Support" && $0 != "default"
      }
    let group = Group(setting: RecordSetting(names: keys.map(Bytes.init(utf8:)) + store + file))
    groups[hash] = group
    return group
  }

  private func hash(of move: Position.Move) -> Int {
    switch move {
    case .key(let key): names.entry(for: key).templateHash
    case .name(let name), .part(let name): names.entry(for: name).templateHash
    case .index, .entry, .earlier: 1
    case .field(let number): number + 2
    }
  }
}

/// The personal data of one kind in one column or list.
package struct Tally {
  let samples: [Match]
  let count: Int
  let distinct: Int
  /// More of its values, for masking.
  let names: [Bytes]
}

extension Field {
  fileprivate var isNamedByApp: Bool { if case .value = role { !name.isEmpty } else { false } }
}

extension RuleID {
  fileprivate var mayBeMadeIntoName: Bool {
    [.personName, .postalAddress, .birthDate, .contacts, .location, .userID, .deviceID].contains(self)
  }
}
