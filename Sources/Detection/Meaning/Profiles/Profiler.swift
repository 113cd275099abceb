import ResidueModel

/// Profiles columns as the walk comes to their rows, and has them judged when the file ends.
///
/// Records whose keys or files' names differ only by an id are the rows of one table. Like files are read one after
/// another, with ``beginLikeFile()`` between them, and judged after the last.
final class Profiler {
  private struct Key: Hashable {
    let place: Int
    let group: Int
    let variant: Row.Variant
  }

  /// The row in hand, with what its cells share. Each part is worked out when a cell first needs it.
  private struct Visit {
    let table: TableProfile
    let isGroup: Bool
    let passage: Passage?
    let context: Context
    var place: (label: [Step], site: Site)?
    var isStudied: Bool = false
    var time: Bytes??
  }

  /// Past these, for one file, every value counts as a new one and no more are kept for masking.
  private static let (mostDistinct, mostNames): (Int, Int) = (2 << 20, Limits.findings)
  private static let (mostOuterRecords, mostOuterCells): (Int, Int) = (3, 48)
  /// The rows of any further types are judged together.
  private static let mostTypes: Int = 128
  /// The roots of documents, and those that are markup only when they start a stored value.
  private static let documentTags: Set<Bytes> = ["html", "div", "svg", "w:document"]
  private static let markupTags: Set<Bytes> = Set(
    Lexicon.list("p span a b i em strong ul ol blockquote figure img h1 h2 h3 table pre"))

  private let detector: Detector
  private let position: Position
  private let locator: Locator
  private let names: NameCache
  private let budget: Budget
  private(set) var tables: [TableProfile] = []
  private var tablesByKey: [Key: TableProfile] = [:]
  /// How many types the rows at each place have had.
  private var typeCounts: [Int: Int] = [:]
  private var seen: HashSet = .init()
  private var keptNames: Int = 0
  private var store: (identity: [String], hash: Int) = ([], 0)
  /// For each of the like files so far, the group of tables that it adds to. It is empty for a file that is read alone.
  private var groups: [Int?] = []
  private var shapes: DocumentShapes = .init()
  /// How many positions have been seen.
  private(set) var points: Int = 0
  /// False where no column can be a finding, as in an app's bundle.
  var isActive: Bool = true
  /// Whether a row has come while it was not active.
  private(set) var hasSkippedRows: Bool = false
  /// Kept for its storage.
  private var row: Row = .init()

  init(_ detector: Detector, at position: Position, locator: Locator, names: NameCache, budget: Budget) {
    self.detector = detector
    self.position = position
    self.locator = locator
    self.names = names
    self.budget = budget
  }

  func beginLikeFile() { groups.append(nil) }

  /// The position of the file in hand among its like files.
  private var file: Int { max(groups.count - 1, 0) }

  /// Called before the walk enters a map. The outermost one tells which of its like files this one resembles.
  @inline(__always)
  func willEnter(_ members: [Value.Member]) {
    guard !groups.isEmpty, groups[file] == nil else { return }
    // A file with a list of its own is judged alone, or the rows of harmless files could outweigh a leak in it.
    let isOneRecord =
      position.moves.allSatisfy { $0.step.kind == .index } && position.list?.items.count ?? 1 == 1
      && !DocumentShapes.holdsList(members)
    groups[file] = isOneRecord ? shapes.number(of: members, names: names) : ownGroup
  }

  /// The group of a file that shares no table. It is negative, since shapes are numbered from 0.
  private var ownGroup: Int { -1 - file }

  /// For the map that the walk is in, or with `isGroup` false for a name and a value that stand apart.
  func add(_ members: [Value.Member], isGroup: Bool = true, _ context: Context) {
    guard takesRow(context) else { return }
    row.cells.removeAll(keepingCapacity: true)
    for member in members where member.value.isPresent {
      row.cells.append(Cell(names.entry(for: member.key), member.value, isLabel: !isGroup))
    }
    addRow(isGroup: isGroup, context)
  }

  func add(_ record: Record, _ context: Context) {
    guard takesRow(context) else { return }
    row.cells.removeAll(keepingCapacity: true)
    for field in record.fields where field.value.isPresent && !field.name.isEmpty && !field.isRowNumber {
      guard case .value = field.role else { continue }
      row.cells.append(
        Cell(names.entry(for: field.name), named: field.alias.map(names.entry(for:)), field.value))
      row.cells[row.cells.count - 1].isElsewhere = field.isElsewhere
    }
    addRow(isGroup: true, context)
  }

  /// A text that has no name, as in protobuf. The record that holds it says what it is.
  func add(unnamed text: Bytes, _ context: Context) {
    guard takesRow(context) else { return }
    row.cells = [Cell(names.entry(for: Bytes()), .text(text))]
    addRow(isGroup: false, context)
  }

  /// Coordinates in running text, an address or a cookie. The words before them serve as their name.
  func add(positionsIn text: Bytes, from start: Int = 0, _ context: Context) {
    // A map counts a short value under such a key itself.
    let isNamed = context.name?.senses.has(.position) == true
    guard context.isJudged, isActive, !isNamed || text.count > 64 || context.isInCookie else { return }
    for (point, range) in Coordinates.pairs(in: text, needingCue: !isNamed) where range.lowerBound >= start {
      // The query's own map has a pair with names.
      guard start == 0 || !text.slice(range).holds("=") else { continue }
      let lead = Lexicon.split(Bytes(text[..<range.lowerBound].suffix(40))).suffix(3).joined(separator: "_")
      // This is how CLLocation describes itself.
      let name = text.has("> +/-", at: range.upperBound) ? "current_location" : lead
      var cell = Cell(names.entry(for: Bytes()), named: names.entry(for: name), .null)
      cell.point = point
      row.cells = [cell]
      addRow(isGroup: false, at: (text, range), context)
    }
  }

  private func takesRow(_ context: Context) -> Bool {
    if context.isJudged, !isActive { hasSkippedRows = true }
    return context.isJudged && isActive
  }

  /// The personal data since the last call: one judgement for each like file, or else for the one file.
  func takeJudgements() -> [Judgement] {
    defer {
      (tables, tablesByKey, typeCounts) = ([], [:], [:])
      (seen, keptNames, row) = (seen.count == 0 ? seen : HashSet(), 0, Row())
      groups = []
      hasSkippedRows = false
      shapes = DocumentShapes()
    }
    guard groups.count > 1 else { return [Judgement(of: tables, by: detector)] }
    var judgements = [Judgement](repeating: Judgement(of: [], by: detector), count: groups.count)
    let byGroup = Dictionary(grouping: tables, by: \.group)
    for (group, files) in Dictionary(grouping: groups.indices, by: { groups[$0] }) {
      let whole = Judgement(of: group.flatMap { byGroup[$0] } ?? [], by: detector)
      for number in files { judgements[number] = whole.part(inFile: number, isFirst: number == files[0]) }
    }
    return judgements
  }

  private func addRow(isGroup: Bool, at passage: Passage? = nil, _ context: Context) {
    row.findPoints()
    guard row.cells.contains(where: { $0.form != nil || $0.point != nil }), !isInsideText,
      let table = table(for: row.variant)
    else { return }
    table.count(row)
    var visit = Visit(table: table, isGroup: isGroup, passage: passage, context: context)
    for index in row.cells.indices {
      guard let column = table.column(for: row.cells[index], at: index), !row.cells[index].isElsewhere,
        row.cells[index].point != nil || column.wants(row.cells[index].form)
      else { continue }
      let cell = row.cells[index]
      if let point = cell.point {
        if !point.isGuess { points += 1 }
        add(.text(point.text), as: .point, of: cell, to: column, &visit)
      }
      // The date in a cookie is the day on which it was made.
      guard let form = cell.form, !context.isInCookie || form == .text else { continue }
      guard let items = cell.value.items else {
        add(cell.value, as: form, of: cell, to: column, &visit)
        continue
      }
      for item in items where ValueForm(of: item, named: cell.senses) == form {
        guard add(item, as: form, of: cell, to: column, &visit) else { break }
      }
    }
  }

  /// Whether the row is only a part of a text that is judged as a whole: a tag in its markup, or a sentence whose
  /// commas made it look like CSV.
  private var isInsideText: Bool {
    position.formats.contains { format, keysAbove, _ in
      guard format == .xml else {
        return format == .csv && keysAbove > 0
          && row.cells.contains { $0.key.name.count(where: \.isSpace) > 2 }
      }
      let root = position.moves.dropFirst(keysAbove).first.map { Bytes(utf8: $0.step.text) }
      let tag = root ?? row.cells[0].key.name
      return Self.documentTags.contains(tag) || keysAbove > 0 && Self.markupTags.contains(tag)
    }
  }

  /// Returns whether the column wants more values.
  @discardableResult
  private func add(
    _ value: Value, as form: ValueForm, of cell: Cell, to column: TableProfile.Column, _ visit: inout Visit
  ) -> Bool {
    let known = column.profiles.first { $0.form == form }
    // A column of ones is a flag.
    if known == nil, form == .number, value.number == 1 { return true }
    guard known?.isDismissed != true, let text = text(of: value, as: form, &visit) else { return false }
    let hash = (form == .contact ? Spelling.common(to: text) : text).quickHash(seed: form.rawValue)
    let profile =
      known
      ?? ColumnProfile(
        named: cell.name, form: form, salt: visit.table.address.salt &+ cell.key.name.valueHash)
    // An older copy of a row that is still there is no second leak.
    if visit.context.isRemnant, seen.contains(hash) { return true }
    if known == nil { column.profiles.append(profile) }
    let own = hash &+ UInt64(UInt(bitPattern: ObjectIdentifier(profile))) &* 0x9E37_79B9_7F4A_7C15
    let isNew = seen.count < Self.mostDistinct ? seen.insert(own) : !seen.contains(own) || known == nil
    if isNew, !visit.context.isRemnant, seen.count < Self.mostDistinct { seen.insert(hash) }
    let isSeeded =
      detector.freshHashes?.isDisjoint(with: [text.valueHash, text.valueHash &+ profile.salt]) == false
    func change(_ body: (inout ColumnProfile.Rows) -> Void) {
      isSeeded
        ? body(&profile.seeded) : visit.context.isRemnant ? body(&profile.remnants) : body(&profile.live)
    }
    change {
      $0.count += 1
      $0.distinct += isNew ? 1 : 0
    }
    guard isNew else { return true }
    if profile.isDueForStudy { study(value, of: cell, in: profile, &visit) }
    // `show` reads one file of a table again, and its rows alone may look harmless.
    if case .scenes = position.observer, !profile.isCandidate, profile.distinct <= ColumnProfile.mostSamples {
      _ = sample(text, of: cell, &visit)
    }
    let (isCandidate, mayBeName) = (profile.isCandidate, form.mayBeMadeIntoName && !profile.hasSentences)
    change { rows in
      if detector.freshHashes != nil { rows.hashes.append(text.valueHash) }
      if isCandidate, rows.samples.count < ColumnProfile.mostSamples {
        rows.samples.append(sample(text, of: cell, &visit))
        rows.files.append(file)
      } else if mayBeName, text.count <= 80, keptNames < Self.mostNames {
        keptNames += isCandidate ? 1 : 0
        rows.names.append(text.detached)
      }
    }
    return true
  }

  /// The value as a finding holds it. The same reading or amount at another time is another record.
  private func text(of value: Value, as form: ValueForm, _ visit: inout Visit) -> Bytes? {
    guard form == .number, let number = value.scalarText else { return value.scalarText }
    let time = visit.time ?? row.time?.scalarText
    visit.time = time
    return time.map { Bytes(joining: [number, " at ", $0]) } ?? number
  }

  private func study(_ value: Value, of cell: Cell, in profile: ColumnProfile, _ visit: inout Visit) {
    var traits = ValueTraits(of: value, as: profile.form, named: cell.name.name)
    traits.add(.listed, if: cell.value.items != nil)
    traits.add(.guessedPoint, if: profile.form == .point && cell.point?.isGuess == true)
    profile.study(value, traits: traits)
    // One sentence among harmless values may be the first of the user's own.
    if traits.isSentence { profile.isCandidate = true }
    guard profile.isDueForScoring || profile.widthWhenScored != visit.table.width else { return }
    if !visit.isStudied, profile.distinct == 1 || visit.table.wantsStudy {
      visit.isStudied = true
      let outer = position.groups.dropLast(visit.isGroup ? 1 : 0).suffix(Self.mostOuterRecords).reversed()
      visit.table.study(row, inside: outer.map { $0.values.members(upTo: Self.mostOuterCells) }, names: names)
    }
    profile.widthWhenScored = visit.table.width
    let isLast = profile.distinct == ColumnProfile.lastScoring
    guard !profile.isCandidate || isLast else { return }
    profile.isCandidate = Answer.isPossible(for: profile, profile.scores(in: visit.table.sums))
    // A logout's scans need the hash of every value.
    profile.isDismissed = isLast && !profile.isCandidate && detector.freshHashes == nil
    if profile.isDismissed { visit.table.hasDismissed = true }
  }

  private func sample(_ text: Bytes, of cell: Cell, _ visit: inout Visit) -> Sighting {
    var place = visit.place ?? locator.place(ofRowAt: visit.passage, visit.context)
    visit.place = place
    if !cell.key.name.isEmpty {
      place.site.keyPath.append(Step(cell.isLabel ? .label : .key, cell.key.name.string))
    }
    place.site.keyPath = place.site.keyPath.hidingData(
      isColumnOfList: visit.table.address.isInList, names: names)
    let sample = Sighting(value: text.detached, label: place.label, site: place.site)
    position.observe(sample, in: visit.passage)
    return sample
  }

  /// Nil once the file has more kinds of place than it may, which is then a gap.
  private func table(for variant: Row.Variant) -> TableProfile? {
    let identity = position.record?.identity ?? []
    if identity != store.identity { store = (identity, Self.hash(ofStore: identity)) }
    let place = position.moves.reduce(store.hash) { Self.hash($0, then: $1.hash(by: names)) }
    // A file that is no document has its tables to itself.
    if !groups.isEmpty, groups[file] == nil { groups[file] = ownGroup }
    let group = groups.last.flatMap(\.self) ?? 0
    let key = Key(place: place, group: group, variant: variant)
    let origin = TableAddress.Origin(file: file, key: position.moves.last?.key)
    func address(from origin: TableAddress.Origin?) -> TableAddress {
      TableAddress(
        at: position, origin: origin, store: store.hash, names: names, isSalted: detector.freshHashes != nil)
    }
    if let table = tablesByKey[key] {
      if let first = table.address.firstOrigin, first != origin { table.move(to: address(from: nil)) }
      return table
    }
    if variant.type != nil {
      typeCounts[place, default: 0] += 1
      guard typeCounts[place, default: 0] <= Self.mostTypes else {
        return table(for: Row.Variant(isPrivate: variant.isPrivate))
      }
    }
    guard tables.count < Limits.findings else {
      budget.giveUp(.limit("findings per file"))
      return nil
    }
    let table = TableProfile(
      at: address(from: .init(file: origin.file, key: origin.key?.detached)), group: group, variant: variant)
    tables.append(table)
    tablesByKey[key] = table
    return table
  }

  static func hash(ofStore identity: [String]) -> Int {
    identity.isEmpty ? 0 : identity.map { PlaceTemplate.of($0) }.hashValue
  }

  static func hash(_ outer: Int, then step: Int?) -> Int { step.map { outer &* 1_000_003 &+ $0 } ?? outer }
}

extension ValueForm {
  /// Whether an app might make a file's or a key's name of such a value, which then has to be masked.
  fileprivate var mayBeMadeIntoName: Bool { self != .number && self != .link }
}
