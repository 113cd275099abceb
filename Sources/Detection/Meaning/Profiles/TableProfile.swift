import ResidueModel

/// The columns and context of a set of records at one location: a table's rows, a list's items or a single
/// map. It supplies the classifier's features that all of its columns share.
final class TableProfile {
  final class Column {
    let key: NameCache.Entry
    /// A profile for each form of value that the column contains.
    var profiles: [ColumnProfile] = []

    init(key: NameCache.Entry) { self.key = key }

    func wants(_ form: ValueForm?) -> Bool {
      form != nil && !profiles.contains { $0.form == form && $0.isDismissed }
    }
  }

  /// The token numbers that describe a table's layout to the classifier. Changing any of them requires
  /// retraining.
  private enum Layout {
    static let firstSize: Int = 0
    static let firstDepth: Int = 8
    static let inList: Int = 12
    static let inQuery: Int = 13
    static let inPreferences: Int = 14
    static let markedPrivate: Int = 15
    static let markedPublic: Int = 16
    static let firstForm: Int = 32
  }

  private static let timeBit: Int = 14
  private static let flagBit: Int = 15
  /// The most columns that are profiled, since a wider map is really a dictionary of ids or labels. The limit
  /// is doubled for columns whose names suggest personal data.
  private static let mostColumns: Int = 1024
  /// Once a table has this many columns, it takes no more that hold only flags, ids or nested records. Those
  /// contribute only their names, and must not crowd out columns that can be findings.
  private static let mostFormlessColumns: Int = 256
  /// The most names from nested and enclosing records that are used as features.
  private static let mostSurroundings: Int = 192
  private static let mostTypes: Int = 16
  /// The tags that a record inherits from the keys of a nested map. For example,
  /// `{"text": …, "meta": {"sender": …}}` counts as having a sender.
  private static let inheritedFromNestedMaps: ColumnTags = .init(
    .time, .sender, .recipient, .gpsAccuracy, .motion, .currency, .counterparty, .conversation)

  private(set) var address: TableAddress
  /// The group of similar files that the table belongs to. Files with different schemas are in different
  /// groups.
  let group: Int
  let variant: ProfiledRow.Variant
  /// The tags that the columns have in at least one row.
  private(set) var tagsInAnyRow: ColumnTags = []
  /// The tags that the columns have in every row.
  private(set) var tagsInEveryRow: ColumnTags = .init(rawValue: .max)
  /// The first few user ids and e-mail addresses in the records. If the app's preferences hold one of them,
  /// the judge takes coordinates in these records to be the user's.
  private(set) var owners: [Bytes] = []
  /// Whether any column has been dismissed as harmless and is no longer read.
  var hasDismissed: Bool = false
  private var columns: [Column] = []
  private var columnsByKey: [Bytes: Column] = [:]
  private var columnNames: [Feature] = []
  private var surroundings: [Feature] = []
  private var types: [Feature] = []
  /// The hashes of the features in `surroundings` and `types`, to avoid duplicates.
  private var studied: [UInt64] = []
  /// One bit for each ``ValueForm`` in the table, plus `timeBit` for times and `flagBit` for values without a
  /// form, such as flags and zeros.
  private var forms: Int = 0
  private var rows: Int = 0
  private var studiedRows: Int = 0
  private var cachedSums: Network.Sums?

  init(at address: TableAddress, group: Int, variant: ProfiledRow.Variant) {
    self.address = address
    self.group = group
    self.variant = variant
  }

  var locationHashes: [Int] { address.locationHashes }
  var locationHash: Int { address.locationHashes[address.locationHashes.count - 1] }
  var recordHash: Int { address.recordHash }
  var depth: Int { address.keys.count }
  var width: Int { columns.count }
  var profiles: [ColumnProfile] { columns.flatMap(\.profiles) }

  /// Whether the classifier considers most columns public. A phone number in such a table belongs to a
  /// business.
  private(set) lazy var isPublic: Bool = {
    let columns = profiles.prefix(32)
    return columns.count { Classification.isPublic($0.scores(in: sums)) } * 2 > columns.count
  }()

  /// Returns whether `other` is nested in this table's records, as `messages[].link` is in `messages`. A
  /// nested list does not count if it is named like a list of messages or has its own senders.
  func encloses(_ other: TableProfile) -> Bool {
    guard other.locationHash != locationHash else { return false }
    let isOwnList =
      other.address.isInList
      && (other.address.keys.first?.meaning.tags.has(.messages) == true
        || other.tagsInAnyRow.has(anyOf: ColumnTags(.sender, .recipient, .author)))
    return recordHash == other.recordHash || !isOwnList && other.locationHashes.contains(recordHash)
  }

  var features: [Feature] {
    let size = [2, 4, 8, 16, 40, 100].count { width >= $0 }
    let facts: [Int?] = [
      Layout.firstSize + size, Layout.firstDepth + min(depth, 3), address.actsAsList ? Layout.inList : nil,
      address.isInQuery ? Layout.inQuery : nil, address.isInPreferences ? Layout.inPreferences : nil,
      variant.isPrivate.map { $0 ? Layout.markedPrivate : Layout.markedPublic },
    ]
    let present = (0...Self.flagBit).filter { forms >> $0 & 1 == 1 }.map { Layout.firstForm + $0 }
    let layout = Phrase((facts.compactMap(\.self) + present).map { Phrase.Token(.layout, $0) })
    return address.features + columnNames + surroundings + types + [Feature(.layout, layout)]
  }

  /// The classifier's first-layer sums for ``features``, which all of the table's columns share.
  var sums: Network.Sums {
    let sums = cachedSums ?? Network.trained.sums(of: features)
    cachedSums = sums
    return sums
  }

  /// Replaces the table's address once its rows turn out to come from several similar files or keys, and
  /// marks the columns for rescoring.
  func move(to address: TableAddress) {
    self.address = address
    cachedSums = nil
    for profile in profiles { profile.widthWhenScored = 0 }
  }

  /// Whether ``study(_:inside:names:)`` should see another row. Rows are similar, so three are enough.
  /// ``Profiler`` also studies any row that holds a column's first value.
  var wantsStudy: Bool { studiedRows < 3 }

  /// Returns the column for `cell`, creating it if needed, or nil if the table is full. `position` is tried
  /// first, because most rows have their columns in the same order.
  func column(for cell: ProfiledCell, at position: Int) -> Column? {
    if position < columns.count, columns[position].key === cell.key { return columns[position] }
    if let column = columnsByKey[cell.key.name] { return column }
    let limit =
      cell.form == nil && cell.point == nil
      ? Self.mostFormlessColumns : Self.mostColumns * (cell.tags.has(anyOf: .personalData) ? 2 : 1)
    guard columns.count < limit else { return nil }
    // A row with a new column may be a different kind of record, so dismissed columns get another chance.
    reopenDismissedColumns()
    let column = Column(key: cell.key)
    columns.append(column)
    columnsByKey[cell.key.name] = column
    columnNames.append(Feature(.beside, cell.name.phrase))
    cachedSums = nil
    return column
  }

  func count(_ row: ProfiledRow) {
    let tags = row.cells.reduce(ColumnTags()) { $0.union($1.confirmedTags) }
    tagsInAnyRow.formUnion(tags)
    tagsInEveryRow.formIntersection(tags)
    rows += 1
    // The user's rows may follow harmless rows that came with the app, so dismissed columns are profiled
    // afresh each time the row count doubles. That is cheap, and finds the user's rows if they are most of
    // the table.
    if rows.nonzeroBitCount == 1 { reopenDismissedColumns() }
  }

  private func reopenDismissedColumns() {
    for column in columns where hasDismissed { column.profiles.removeAll(where: \.isDismissed) }
    hasDismissed = false
  }

  /// Collects features from one row and its context. `outer` lists the enclosing records, nearest first.
  func study(_ row: ProfiledRow, inside outer: [[Value.Member]], names: NameCache) {
    func addFeature(_ role: Feature.Role, _ name: Bytes, to features: inout [Feature], upTo limit: Int) {
      guard features.count < limit, case let hash = name.quickHash(seed: role.rawValue),
        !studied.contains(hash)
      else { return }
      studied.append(hash)
      features.append(Feature(role, names.entry(for: name).phrase))
    }
    func addType(_ value: Value) {
      guard types.count < Self.mostTypes * 2, let text = value.bytes, text.mayNameAType else { return }
      addFeature(.type, text, to: &types, upTo: Self.mostTypes * 2)
    }
    func addMembers(_ members: [Value.Member], as role: Feature.Role, levels: Int) {
      for member in members.prefix(48) where member.value.isPresent {
        addFeature(role, member.key, to: &surroundings, upTo: Self.mostSurroundings)
        addType(member.value)
        if levels > 1 { addMembers(member.value.firstRecord, as: role, levels: levels - 1) }
      }
    }
    studiedRows += 1
    cachedSums = nil
    for (position, cell) in row.cells.enumerated() {
      _ = column(for: cell, at: position)
      forms |= cell.point != nil ? 1 << ValueForm.point.rawValue : 0
      forms |= 1 << (cell.isTime ? Self.timeBit : cell.form?.rawValue ?? Self.flagBit)
      if types.count < Self.mostTypes { addType(cell.value) }
    }
    for cell in row.cells.prefix(64) {
      let inner = cell.value.firstRecord
      addMembers(inner, as: .nested, levels: 2)
      for member in inner.prefix(48) where cell.value.members != nil {
        tagsInAnyRow.formUnion(
          names.entry(for: member.key).meaning.tags.intersection(Self.inheritedFromNestedMaps))
      }
    }
    for (distance, record) in outer.enumerated() {
      // The name of a measurement may be nested deep in the enclosing record, as in FHIR's
      // `code.coding[0].display`.
      addMembers(record, as: .outer, levels: distance == 0 && record.count <= 24 ? 3 : 1)
    }
    let near = row.cells.map { Value.Member($0.key.name, $0.value) } + (outer.first ?? [])
    for member in near.prefix(96) where owners.count < 8 && member.value.looksLikeID {
      guard names.entry(for: member.key).meaning.tags.has(anyOf: ColumnTags(.userID, .email)) else {
        continue
      }
      owners += member.value.scalarText.map { [$0.detached] } ?? []
    }
  }
}

extension Value {
  /// The members of a map, or of a list's first map.
  var firstRecord: [Member] { members ?? items?.first?.members ?? [] }
}

extension Bytes {
  /// Whether the text is short and plain enough to name a record's type, as `mmol/L`,
  /// `HKQuantityTypeIdentifierHeartRate` and `Body weight` do.
  fileprivate var mayNameAType: Bool {
    (1...64).contains(count) && (self[0].isLetter || self[0] >= 0x80) && count(where: \.isSpace) <= 2
      && count(where: \.isDigit) <= 2 && allSatisfy { $0 >= 0x20 && !$0.is("@") } && find("://") == nil
  }
}
