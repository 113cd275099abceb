import ResidueModel

/// Profiles one file's columns as the walk comes to their rows, and has them judged when the file ends.
final class Profiler {
  private struct Key: Hashable {
    let place: Int
    let variant: Row.Variant
  }

  /// Past these, for one file, every value counts as a new one and no more are kept for masking.
  private static let (mostDistinct, mostNames): (Int, Int) = (2 << 20, Limits.findings)
  private static let (mostOuterRecords, mostOuterCells): (Int, Int) = (8, 96)

  private static let neverProse: Senses = .init(
    .sender, .recipient, .author, .counterparty, .kind, .publicity, .anyName, .street)

  private let detector: Detector
  private let position: Position
  private let locator: Locator
  private let names: NameCache
  private let budget: Budget
  private var tables: [TableProfile] = []
  private var tablesByKey: [Key: TableProfile] = [:]
  private var seen: HashSet = .init()
  private var keptNames: Int = 0
  private var store: (identity: [String], hash: Int) = ([], 0)
  /// How many positions have been seen.
  private(set) var points: Int = 0
  /// Kept for its storage.
  private var row: Row = .init()

  init(_ detector: Detector, at position: Position, locator: Locator, names: NameCache, budget: Budget) {
    (self.detector, self.position, self.locator, self.names, self.budget) = (
      detector, position, locator, names, budget
    )
  }

  /// For the map that the walk is in, or with `isGroup` false for a name and a value that stand apart.
  func add(_ members: [Value.Member], isGroup: Bool = true, _ context: Context) {
    guard context.isCounted else { return }
    row.cells.removeAll(keepingCapacity: true)
    for member in members {
      let name = names.entry(for: member.key)
      add(Cell(name: name, senses: name.meaning.senses, value: member.value, isLabel: !isGroup))
    }
    addRow(isGroup: isGroup, context)
  }

  func add(_ record: Record, _ context: Context) {
    guard context.isCounted else { return }
    row.cells.removeAll(keepingCapacity: true)
    for field in record.fields where !field.name.isEmpty && !field.isRowNumber {
      guard case .value = field.role else { continue }
      let name = names.entry(for: field.name)
      add(
        Cell(
          name: name, senses: (field.alias.map(names.entry(for:)) ?? name).meaning.senses, value: field.value)
      )
    }
    addRow(isGroup: true, context)
  }

  /// A text that has no name, as in protobuf. The record that holds it says what it is.
  func add(unnamed text: Bytes, _ context: Context) {
    guard context.isCounted else { return }
    row.cells = [Cell(name: names.entry(for: Bytes()), senses: [], value: .text(text))]
    addRow(isGroup: false, context)
  }

  /// Coordinates in running text, an address or a cookie.
  func add(positionsIn text: Bytes, from start: Int = 0, _ context: Context) {
    // A map counts the value under such a key itself.
    let isNamed = context.name?.senses.has(.position) == true
    guard context.isCounted, !isNamed || text.count > 64 || context.isInCookie else { return }
    for (point, range) in Coordinates.pairs(in: text, needingCue: !isNamed) where range.lowerBound >= start {
      // The query's own map has a pair with names.
      guard start == 0 || !text.slice(range).holds("=") else { continue }
      let lead = Lexicon.split(Bytes(text[..<range.lowerBound].suffix(40))).suffix(3)
      var senses = Senses(.position).union(
        Language.senses(of: Array(lead)).intersection(Senses(.whereabouts)))
      // This is how CLLocation describes itself.
      if isNamed || text.has("> +/-", at: range.upperBound) { senses.add(.whereabouts) }
      row.cells = [Cell(name: names.entry(for: Bytes()), senses: senses, value: .text(point.text))]
      addRow(isGroup: false, at: (text, range), context)
    }
  }

  /// The personal data since the last call.
  func takeJudgement() -> Judgement {
    defer {
      (tables, tablesByKey, seen, keptNames, row) = ([], [:], seen.count == 0 ? seen : HashSet(), 0, Row())
    }
    return Judgement(of: tables, places: tablesByKey.filter { $1.isPublic }.map(\.key.place), by: detector)
  }

  private func add(_ cell: Cell) {
    if cell.value.isPresent, !cell.value.defines(cell.key) { row.cells.append(cell) }
  }

  private func addRow(isGroup: Bool, at passage: (Bytes, Range<Int>)? = nil, _ context: Context) {
    guard !row.cells.isEmpty, let table = table(for: row.variant(by: names)) else { return }
    if table.count(row) {
      let outer = position.groups.dropLast(isGroup ? 1 : 0).suffix(Self.mostOuterRecords).reversed()
      table.study(
        row, inside: outer.map { cells(of: .map($0.values.members(upTo: Self.mostOuterCells))) },
        cells: cells(of:))
    }
    row.isAmongCalls = table.within.has(.calls)
    lazy var isWording = row.isWording
    var (taken, place): (UInt32, (label: [Step], site: Site)?) = (0, nil)
    for index in row.cells.indices {
      let cell = row.cells[index]
      guard let column = table.column(for: cell, at: index) else { continue }
      func read(_ subject: Subject) -> Bool {
        // A first and a last name are one name, and a body's preview is the same message.
        guard taken >> subject.rawValue & 1 == 0, let value = subject.read(cell, in: row),
          subject == .prose || !isWording
        else { return false }
        if !subject.senses.isEmpty, !cell.senses.has(.wording) { taken |= 1 << subject.rawValue }
        if subject != .birthDate || !context.isInCookie {
          add(value, as: subject, of: cell, to: column, place: &place, at: passage, context)
        }
        return true
      }
      guard column.subjects.count(where: read) == 0, let first = cell.value.bytes?.first else { continue }
      _ =
        first.is("+")
        ? read(.bareContact)
        : first.is("h") && read(.url) || !cell.senses.has(anyOf: Self.neverProse) && read(.prose)
    }
  }

  private func add(
    _ value: Bytes, as subject: Subject, of cell: Cell, to column: TableProfile.Column,
    place: inout (label: [Step], site: Site)?,
    at passage: (Bytes, Range<Int>)?, _ context: Context
  ) {
    let profile =
      column.profiles.first { $0.subject == subject }
      ?? ColumnProfile(subject, senses: cell.senses, salt: column.salt)
    let (text, seed) = (subject == .contact ? Spelling.common(to: value) : value, Int(subject.rawValue))
    let hash = text.quickHash(seed: seed)
    if subject == .point { points += 1 }
    // An older copy of a row that is still there is no second leak.
    if context.isRemnant, seen.contains(hash) { return }
    if profile.distinct == 0 { column.profiles.append(profile) }
    let own = hash &+ UInt64(UInt(bitPattern: ObjectIdentifier(profile))) &* 0x9E37_79B9_7F4A_7C15
    let isNew =
      seen.count < Self.mostDistinct ? seen.insert(own) : !seen.contains(own) || profile.distinct == 0
    if isNew, !context.isRemnant, seen.count < Self.mostDistinct { seen.insert(hash) }
    func add(to rows: inout ColumnProfile.Rows) {
      rows.count += 1
      guard isNew else { return }
      rows.distinct += 1
      if detector.freshHashes != nil { rows.hashes.append(value.valueHash) }
      if rows.samples.count < ColumnProfile.mostSamples {
        var row = place ?? locator.place(ofRowAt: passage, context)
        place = row
        if !cell.key.isEmpty { row.site.keyPath.append(Step(cell.isLabel ? .label : .key, cell.key.string)) }
        let sample = Sighting(value: value.detached, label: row.label, site: row.site)
        rows.samples.append(sample)
        position.observe(sample, in: passage)
      } else if subject.mayBeMadeIntoName, keptNames < Self.mostNames {
        keptNames += 1
        rows.names.append(value.detached)
      }
    }
    if detector.freshHashes?.isDisjoint(with: [value.valueHash, value.valueHash &+ profile.salt]) == false {
      add(to: &profile.seeded)
    } else if context.isRemnant {
      add(to: &profile.remnants)
    } else {
      add(to: &profile.live)
    }
    if isNew { profile.study(value) }
  }

  private func cells(of value: Value) -> [Cell] {
    (value.members ?? []).prefix(Self.mostOuterCells).compactMap { member in
      guard member.value.isPresent, case let name = names.entry(for: member.key) else { return nil }
      return Cell(name: name, senses: name.meaning.senses, value: member.value)
    }
  }

  /// Nil once the file has more kinds of place than it may, which is then a gap.
  private func table(for variant: Row.Variant) -> TableProfile? {
    let identity = position.record?.identity ?? []
    if identity != store.identity { store = (identity, Self.hash(ofStore: identity)) }
    let moves = position.moves
    let key = Key(place: moves.reduce(store.hash) { Self.hash($0, then: hash(of: $1)) }, variant: variant)
    if let table = tablesByKey[key] { return table }
    guard tables.count < Limits.findings else {
      budget.giveUp(.limit("findings per file"))
      return nil
    }
    // A file's name is left out: `store.sqlite` says nothing of what is in it. Of an address, the path's end does.
    let keys = moves.reversed().map(\.columnStep).filter { $0.isName && !$0.text.hasPrefix("#") }.map {
      Bytes(utf8: $0.text)
    }
    let storeNames = identity.reversed().filter { $0 != "POST" }.map(Bytes.init(utf8:)).flatMap {
      $0.parts(separatedBy: "/").filter { !$0.isEmpty }.dropFirst($0.find("://") == nil ? 0 : 2).suffix(3)
        .reversed()
    }
    // An app's settings are the user's, whatever else is among them.
    let settings = Bytes(utf8: position.filePath()).find("Preferences/") != nil ? [[], Senses(.own)] : []
    let places = moves.reduce(into: [store.hash]) {
      $0.append(Self.hash($0[$0.count - 1], then: hash(of: $1)))
    }
    let item = moves.lastIndex(where: \.isToItem).map { places[$0 + 1] }
    let address = detector.freshHashes.map { _ in
      ([position.filePath()] + identity + keys.map(\.string)).map { PlaceTemplate.of($0) }.joined(
        separator: "\0")
    }
    let table = TableProfile(
      places: places, record: item ?? (identity.isEmpty ? key.place : store.hash),
      salt: address.map { Bytes(utf8: $0).valueHash } ?? 0, variant: variant,
      depth: keys.count, names: (keys + storeNames).map { names.entry(for: $0).meaning.senses } + settings,
      isInList: moves.last?.isToItem ?? !identity.isEmpty)
    tables.append(table)
    tablesByKey[key] = table
    return table
  }

  private func hash(of move: Position.Move) -> Int? {
    switch move {
    case .key(let key), .label(let key): names.entry(for: key).templateHash
    case .name(let name), .part(let name): names.entry(for: name).templateHash
    case .index, .earlier: nil
    case .entry: 1
    case .field(let number): number + 2
    }
  }

  static func hash(ofStore identity: [String]) -> Int {
    identity.isEmpty ? 0 : identity.map { PlaceTemplate.of($0) }.hashValue
  }

  static func hash(_ outer: Int, then step: Int?) -> Int { step.map { outer &* 1_000_003 &+ $0 } ?? outer }
}

extension Position.Move {
  /// Whether it leads to one of many like records.
  fileprivate var isToItem: Bool {
    switch self {
    case .index, .entry: true
    default: false
    }
  }
}
