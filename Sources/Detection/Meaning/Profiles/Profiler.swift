import ResidueModel

/// Collects statistics on each column while the walker reads a file, and classifies the columns at the end.
///
/// A column is one key across a table's rows or a list's items: `[{"text": "Hi"}, {"text": "Bye"}]` has the
/// column `text`. Records whose keys or file names differ only by an id, such as `person:1042` and
/// `person:1043`, are rows of one table. Similar files are read in sequence, each after a call to
/// ``beginSimilarFile()``, and are classified together after the last.
final class Profiler {
  private struct Key: Hashable {
    let locationHash: Int
    let group: Int
    let variant: ProfiledRow.Variant
  }

  /// The state that the cells of the current row share. The optional fields are computed when a cell first
  /// needs them.
  private struct RowState {
    let table: TableProfile
    let isGroup: Bool
    let passage: Passage?
    let context: Context
    var location: (label: [LocationStep], provenance: Provenance)?
    var isStudied: Bool = false
    var time: Bytes??
  }

  /// The most distinct values that are remembered in one file. Further values count as distinct each time
  /// they occur.
  private static let mostDistinct: Int = 2 << 20
  /// The most values in one file that are kept so that they can be masked in paths and keys.
  private static let mostNames: Int = Limits.findings
  private static let mostOuterRecords: Int = 3
  private static let mostOuterCells: Int = 48
  /// The most values of ``ProfiledRow/Variant/type`` that get their own table at one location. Rows of any
  /// further types share one table.
  private static let mostTypes: Int = 128
  /// Root elements that mark XML as a text document rather than data.
  private static let documentTags: Set<Bytes> = ["html", "div", "svg", "w:document"]
  /// Root elements that mark XML as formatted text, if the XML is a stored value rather than a whole file.
  private static let markupTags: Set<Bytes> = Set(
    Lexicon.list("p span a b i em strong ul ol blockquote figure img h1 h2 h3 table pre"))

  private let detector: Detector
  private let position: Position
  private let locator: Locator
  private let names: NameCache
  private let budget: Budget
  private(set) var tables: [TableProfile] = []
  private var tablesByKey: [Key: TableProfile] = [:]
  /// The number of row types seen so far, by the hash of their location.
  private var typeCounts: [Int: Int] = [:]
  private var seen: HashSet = .init()
  private var keptNames: Int = 0
  private var store: (identity: [String], hash: Int) = ([], 0)
  /// For each similar file so far, the number of its group, or nil until that is known. Files in one group
  /// have the same schema and share their tables. Empty if the file is read alone.
  private var groups: [Int?] = []
  private var schemas: DocumentSchemas = .init()
  /// The number of geographic coordinates seen so far, not counting guesses.
  private(set) var points: Int = 0
  /// Whether rows are profiled. False where no column can be a finding, as in an app's bundle.
  var isActive: Bool = true
  /// Whether any row was skipped because ``isActive`` was false.
  private(set) var hasSkippedRows: Bool = false
  /// The current row. It is a property so that its array is reused from row to row.
  private var row: ProfiledRow = .init()

  init(_ detector: Detector, at position: Position, locator: Locator, names: NameCache, budget: Budget) {
    self.detector = detector
    self.position = position
    self.locator = locator
    self.names = names
    self.budget = budget
  }

  func beginSimilarFile() { groups.append(nil) }

  /// The index of the current file among the similar files.
  private var file: Int { max(groups.count - 1, 0) }

  /// Assigns the current file to a group of similar files, by the keys of its outermost map. The walker calls
  /// this before it enters any map.
  @inline(__always)
  func willEnter(_ members: [Value.Member]) {
    guard !groups.isEmpty, groups[file] == nil else { return }
    // Only files that each hold one record are grouped. A file with a list of records is classified alone, or
    // the rows of harmless files could outweigh a leak in it.
    let isOneRecord =
      position.moves.allSatisfy { $0.step.kind == .index } && position.list?.items.count ?? 1 == 1
      && !DocumentSchemas.holdsList(members)
    groups[file] = isOneRecord ? schemas.number(of: members, names: names) : ownGroup
  }

  /// A group number that only the current file has. It is negative, because shared groups are numbered from
  /// 0.
  private var ownGroup: Int { -1 - file }

  /// Adds the map that the walker is in as a row. Pass false for `isGroup` if `members` is not a stored map
  /// but a pair that the walker built, such as `pin: 4816` from `{"name": "pin", "value": 4816}`.
  func addMap(_ members: [Value.Member], isGroup: Bool = true, _ context: Context) {
    guard acceptsRow(context) else { return }
    row.cells.removeAll(keepingCapacity: true)
    for member in members where member.value.isPresent {
      row.cells.append(ProfiledCell(names.entry(for: member.key), member.value, isLabel: !isGroup))
    }
    addRow(isGroup: isGroup, context)
  }

  func addRecord(_ record: Record, _ context: Context) {
    guard acceptsRow(context) else { return }
    row.cells.removeAll(keepingCapacity: true)
    for field in record.fields where field.value.isPresent && !field.name.isEmpty && !field.isRowNumber {
      guard case .value = field.role else { continue }
      row.cells.append(
        ProfiledCell(names.entry(for: field.name), named: field.alias.map(names.entry(for:)), field.value))
      row.cells[row.cells.count - 1].isInAnotherFile = field.isInAnotherFile
    }
    addRow(isGroup: true, context)
  }

  /// Adds a text that has no name, as in protobuf. The classifier relies on the enclosing record for context.
  func addText(unnamed text: Bytes, _ context: Context) {
    guard acceptsRow(context) else { return }
    row.cells = [ProfiledCell(names.entry(for: Bytes()), .text(text))]
    addRow(isGroup: false, context)
  }

  /// Adds the coordinates in running text, a URL or a cookie. Up to three words before each pair serve as its
  /// column's name: `last known location 48.858,2.294` gives `last_known_location`.
  func addCoordinates(in text: Bytes, from start: Int = 0, _ context: Context) {
    // A short value under a key such as `location` was already added as a cell of its map.
    let isNamed = context.name?.tags.has(.position) == true
    guard context.isProfiled, isActive, !isNamed || text.count > 64 || context.isInCookie else { return }
    for (point, range) in Coordinates.pairs(in: text, needingHint: !isNamed) where range.lowerBound >= start {
      // Named parameters such as `lat=…&lon=…` are added later, when the query is parsed as a map.
      guard start == 0 || !text.slice(range).holds("=") else { continue }
      let lead = Lexicon.split(Bytes(text[..<range.lowerBound].suffix(40))).suffix(3).joined(separator: "_")
      // `CLLocation`'s description has `> +/-` after the coordinates.
      let name = text.has("> +/-", at: range.upperBound) ? "current_location" : lead
      var cell = ProfiledCell(names.entry(for: Bytes()), named: names.entry(for: name), .null)
      cell.point = point
      row.cells = [cell]
      addRow(isGroup: false, at: (text, range), context)
    }
  }

  private func acceptsRow(_ context: Context) -> Bool {
    if context.isProfiled, !isActive { hasSkippedRows = true }
    return context.isProfiled && isActive
  }

  /// Classifies the columns added since the last call, and resets the profiler. Returns one result for each
  /// similar file, or a single result for a file that was read alone.
  func takeClassifiedColumns() -> [ClassifiedColumns] {
    defer {
      tables = []
      tablesByKey = [:]
      typeCounts = [:]
      if seen.count > 0 { seen = HashSet() }
      keptNames = 0
      row = ProfiledRow()
      groups = []
      hasSkippedRows = false
      schemas = DocumentSchemas()
    }
    guard groups.count > 1 else { return [ClassifiedColumns(of: tables, by: detector)] }
    var results = [ClassifiedColumns](repeating: ClassifiedColumns(of: [], by: detector), count: groups.count)
    let byGroup = Dictionary(grouping: tables, by: \.group)
    for (group, files) in Dictionary(grouping: groups.indices, by: { groups[$0] }) {
      let whole = ClassifiedColumns(of: group.flatMap { byGroup[$0] } ?? [], by: detector)
      for number in files { results[number] = whole.part(inFile: number, isFirst: number == files[0]) }
    }
    return results
  }

  private func addRow(isGroup: Bool, at passage: Passage? = nil, _ context: Context) {
    row.findPoints()
    guard row.cells.contains(where: { $0.form != nil || $0.point != nil }), !isInsideText,
      let table = table(for: row.variant)
    else { return }
    table.count(row)
    var rowState = RowState(table: table, isGroup: isGroup, passage: passage, context: context)
    for index in row.cells.indices {
      guard let column = table.column(for: row.cells[index], at: index), !row.cells[index].isInAnotherFile,
        row.cells[index].point != nil || column.wants(row.cells[index].form)
      else { continue }
      let cell = row.cells[index]
      if let point = cell.point {
        if !point.isGuess { points += 1 }
        addValue(.text(point.text), as: .point, of: cell, to: column, &rowState)
      }
      // Apart from coordinates, only text is profiled in a cookie. A date there is usually just the cookie's
      // creation time.
      guard let form = cell.form, !context.isInCookie || form == .text else { continue }
      guard let items = cell.value.items else {
        addValue(cell.value, as: form, of: cell, to: column, &rowState)
        continue
      }
      for item in items where ValueForm(of: item, named: cell.tags) == form {
        guard addValue(item, as: form, of: cell, to: column, &rowState) else { break }
      }
    }
  }

  /// Whether the row is just a fragment of a text that is classified as a whole: an element of its markup, or
  /// a sentence whose commas made it look like CSV.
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

  /// Adds one value to its column's profile. Returns whether the column needs more values.
  @discardableResult
  private func addValue(
    _ value: Value, as form: ValueForm, of cell: ProfiledCell, to column: TableProfile.Column,
    _ rowState: inout RowState
  ) -> Bool {
    let known = column.profiles.first { $0.form == form }
    // A column that has held only the number 1 so far is probably a flag.
    if known == nil, form == .number, value.number == 1 { return true }
    guard known?.isDismissed != true, let text = text(of: value, as: form, &rowState) else { return false }
    let hash = (form == .contact ? ValueSpelling.commonPart(of: text) : text).quickHash(seed: form.rawValue)
    let profile =
      known
      ?? ColumnProfile(
        named: cell.name, form: form, salt: rowState.table.address.salt &+ cell.key.name.valueHash)
    // A deleted copy of a value that is still live is not a separate leak.
    if rowState.context.isRemnant, seen.contains(hash) { return true }
    if known == nil { column.profiles.append(profile) }
    let own = hash &+ UInt64(UInt(bitPattern: ObjectIdentifier(profile))) &* 0x9E37_79B9_7F4A_7C15
    let isNew = seen.count < Self.mostDistinct ? seen.insert(own) : !seen.contains(own) || known == nil
    if isNew, !rowState.context.isRemnant, seen.count < Self.mostDistinct { seen.insert(hash) }
    let isSeeded =
      detector.freshHashes?.isDisjoint(with: [text.valueHash, text.valueHash &+ profile.salt]) == false
    func change(_ body: (inout ColumnProfile.Rows) -> Void) {
      isSeeded
        ? body(&profile.seeded) : rowState.context.isRemnant ? body(&profile.deleted) : body(&profile.live)
    }
    change {
      $0.count += 1
      $0.distinct += isNew ? 1 : 0
    }
    guard isNew else { return true }
    if profile.isDueForStudy { study(value, of: cell, in: profile, &rowState) }
    // `residue show` reads one file without the similar files that the scan classified it with, so its
    // columns may look harmless. Tell the observer about their first values anyway.
    if case .matches = position.observer, !profile.isCandidate, profile.distinct <= ColumnProfile.mostSamples
    {
      _ = sample(text, of: cell, &rowState)
    }
    let isCandidate = profile.isCandidate
    let mayBeName = form.mayBeMadeIntoName && !profile.hasSentences
    change { rows in
      if detector.freshHashes != nil { rows.hashes.append(text.valueHash) }
      if isCandidate, rows.samples.count < ColumnProfile.mostSamples {
        rows.samples.append(sample(text, of: cell, &rowState))
        rows.files.append(file)
      } else if mayBeName, text.count <= 80, keptNames < Self.mostNames {
        keptNames += isCandidate ? 1 : 0
        rows.names.append(text.detached)
      }
    }
    return true
  }

  /// Returns the value's text for a match. A number gets its row's time appended, so that equal measurements
  /// or amounts at different times count as distinct values.
  private func text(of value: Value, as form: ValueForm, _ rowState: inout RowState) -> Bytes? {
    guard form == .number, let number = value.scalarText else { return value.scalarText }
    let time = rowState.time ?? row.time?.scalarText
    rowState.time = time
    return time.map { Bytes(joining: [number, " at ", $0]) } ?? number
  }

  /// Records the traits of a value, and scores the column again if that is due or its table has gained a
  /// column.
  private func study(
    _ value: Value, of cell: ProfiledCell, in profile: ColumnProfile, _ rowState: inout RowState
  ) {
    var traits = ValueTraits(of: value, as: profile.form, named: cell.name.name)
    traits.add(.listed, if: cell.value.items != nil)
    traits.add(.guessedPoint, if: profile.form == .point && cell.point?.isGuess == true)
    profile.study(value, traits: traits)
    // A sentence after harmless values may be the first text that the user wrote, so start keeping samples.
    if traits.isSentence { profile.isCandidate = true }
    guard profile.isDueForScoring || profile.widthWhenScored != rowState.table.width else { return }
    if !rowState.isStudied, profile.distinct == 1 || rowState.table.wantsStudy {
      rowState.isStudied = true
      let outer = position.groups.dropLast(rowState.isGroup ? 1 : 0).suffix(Self.mostOuterRecords).reversed()
      rowState.table.study(
        row, inside: outer.map { $0.values.members(upTo: Self.mostOuterCells) }, names: names)
    }
    profile.widthWhenScored = rowState.table.width
    let isLast = profile.distinct == ColumnProfile.lastScoring
    guard !profile.isCandidate || isLast else { return }
    profile.isCandidate = Classification.isPossible(for: profile, profile.scores(in: rowState.table.sums))
    // `residue logout` needs the hash of every value, so its scans never dismiss a column.
    profile.isDismissed = isLast && !profile.isCandidate && detector.freshHashes == nil
    if profile.isDismissed { rowState.table.hasDismissed = true }
  }

  private func sample(_ text: Bytes, of cell: ProfiledCell, _ rowState: inout RowState) -> LocatedValue {
    var location = rowState.location ?? locator.location(ofRowAt: rowState.passage, rowState.context)
    rowState.location = location
    if !cell.key.name.isEmpty {
      location.provenance.keyPath.append(LocationStep(cell.isLabel ? .label : .key, cell.key.name.string))
    }
    location.provenance.keyPath = location.provenance.keyPath.hidingData(
      isColumnOfList: rowState.table.address.isInList, names: names)
    let sample = LocatedValue(value: text.detached, label: location.label, provenance: location.provenance)
    position.observe(sample, in: rowState.passage)
    return sample
  }

  /// Returns the table for the current row, creating it if needed. Returns nil and records a gap if the file
  /// has too many tables.
  private func table(for variant: ProfiledRow.Variant) -> TableProfile? {
    let identity = position.record?.identity ?? []
    if identity != store.identity { store = (identity, Self.hash(ofStore: identity)) }
    let locationHash = position.moves.reduce(store.hash) { Self.hash($0, then: $1.hash(by: names)) }
    // A file that does not start with a map shares no tables with similar files.
    if !groups.isEmpty, groups[file] == nil { groups[file] = ownGroup }
    let group = groups.last.flatMap(\.self) ?? 0
    let key = Key(locationHash: locationHash, group: group, variant: variant)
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
      typeCounts[locationHash, default: 0] += 1
      guard typeCounts[locationHash, default: 0] <= Self.mostTypes else {
        return table(for: ProfiledRow.Variant(isPrivate: variant.isPrivate))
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
    identity.isEmpty ? 0 : identity.map { LocationTemplate.of($0) }.hashValue
  }

  static func hash(_ outer: Int, then step: Int?) -> Int { step.map { outer &* 1_000_003 &+ $0 } ?? outer }
}

extension ValueForm {
  /// Whether an app might use a value of this form in a file name or a key, where it would have to be masked.
  fileprivate var mayBeMadeIntoName: Bool { self != .number && self != .link }
}
