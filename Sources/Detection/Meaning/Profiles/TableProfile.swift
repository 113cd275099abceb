import ResidueModel

/// What is known of the records at one kind of place: a table's rows, a list's items, or one map.
final class TableProfile {
  final class Column {
    let name: NameCache.Entry
    /// The ways in which its name says that it may hold personal data, and those that need no name.
    let subjects: [Subject]
    var profiles: [ColumnProfile] = []
    /// See ``ColumnProfile/salt``.
    let salt: Int

    init(_ cell: Cell, in table: TableProfile) {
      name = cell.name
      salt = table.salt &+ cell.key.valueHash
      subjects = Self.named.filter { cell.senses.has(anyOf: $0.senses) }.map(\.subject)
    }

    private static let named: [(subject: Subject, senses: Senses)] = Subject.allCases.map { ($0, $0.senses) }
  }

  /// A map with more keys is a dictionary of ids or labels, and no record.
  static let mostColumns: Int = 512
  /// With no more than this, a map is part of the record that holds it, as a pair of coordinates is.
  private static let mostCellsOfAPart: Int = 4
  /// What a nested map tells about its record: when, with whom, where and in which currency.
  private static let toldByParts: Senses = .init(
    .time, .sender, .recipient, .author, .fix, .motion, .currency, .counterparty, .conversation)
  private static let ofOneRecord: Senses = .init(
    .anyName, .title, .street, .email, .phone, .birthDate, .personalTrait, .userID, .noteState)
  private static let personalTopics: Senses = .init(.messages, .calls, .money, .notes, .calendar)
  private static let impersonalTopics: Senses = .init(.published, .wording)

  /// A hash for each place on the way to it: first its store, then one for each key, and last its own.
  let places: [Int]
  /// The one of `places` that is the nearest list's item or database's row. Outside any, it is its own.
  let record: Int
  /// A hash of its file and its place that is the same in every process. It is 0 outside a logout's scans.
  let salt: Int
  let variant: Row.Variant
  let isInList: Bool
  /// How many keys lead to it from its store.
  let depth: Int
  /// What the nearest name around it says, and all of them.
  private(set) var (nearest, within): (Senses, Senses) = ([], [])
  /// What its columns are, and those of the records that hold it.
  private(set) var (beside, above): (Senses, Senses) = ([], [])
  /// The names in and around it that are a sign of public data.
  private(set) var publicSigns: Set<Int> = []
  private(set) var rows: Int = 0
  /// The first ids and addresses of the people that it names.
  private(set) var owners: [Bytes] = []
  private(set) var columns: [Column] = []
  private var columnsByName: [Bytes: Column] = [:]
  private var times: Set<Bytes> = []

  /// `names` are the senses of its keys, table and address, from the nearest to the farthest.
  init(
    places: [Int], record: Int, salt: Int, variant: Row.Variant, depth: Int, names: [Senses], isInList: Bool
  ) {
    self.places = places
    self.record = record
    self.salt = salt
    self.variant = variant
    self.depth = depth
    self.isInList = isInList
    nearest = names.first ?? []
    for var said in names {
      // The nearest name that says whose data it is decides, and within one name the personal word, as in `callLog`.
      if within.has(anyOf: Self.personalTopics) || said.has(.calls) { said.subtract(Self.impersonalTopics) }
      if said.has(anyOf: Self.personalTopics) { said.subtract(Senses(.published)) }
      within.formUnion(said)
    }
  }

  /// The same for all that lie in one table of a database, or in one kind of response.
  var store: Int { places[0] }

  var isSeries: Bool { times.count >= 3 }

  /// Rows mostly have their columns in one order, so the cell's `position` is tried first.
  func column(for cell: Cell, at position: Int) -> Column? {
    if position < columns.count, columns[position].name === cell.name { return columns[position] }
    if let column = columnsByName[cell.key] { return column }
    guard
      columns.count < Self.mostColumns
        || cell.senses.has(anyOf: .subjects) && columns.count < Self.mostColumns * 2
    else { return nil }
    let column = Column(cell, in: self)
    columns.append(column)
    columnsByName[cell.key] = column
    noteSign(in: cell)
    return column
  }

  /// Returns whether the row is one of the few whose surroundings are to be studied.
  func count(_ row: Row) -> Bool {
    rows += 1
    for cell in row.cells {
      if !beside.isSuperset(of: cell.senses) { beside.formUnion(cell.confirmedSenses) }
      // A time needs no name.
      if !beside.has(.time), cell.senses.isEmpty, cell.value.isUnnamedTime { beside.add(.time) }
    }
    if times.count < 3, let time = row.time { times.insert(time.detached) }
    return rows <= 4 || rows.nonzeroBitCount == 1
  }

  /// `outer` are the records that hold the row, the nearest first.
  func study(_ row: Row, inside outer: [[Cell]], cells: (Value) -> [Cell]) {
    beside.formUnion(told(byPartsOf: row.cells, depth: 2, cells: cells))
    var isPart = row.cells.count <= Self.mostCellsOfAPart && !isInList
    for record in outer {
      let senses = record.reduce(told(byPartsOf: record, depth: 1, countingSigns: false, cells: cells)) {
        $0.union($1.confirmedSenses)
      }
      above.formUnion(senses)
      for cell in record where cell.senses.has(.publicity) { noteSign(in: cell) }
      // A place's name is that of its coordinates, but no other name in a person's record is the person's.
      if isPart { beside.formUnion(beside.has(.latitude) ? senses : senses.subtracting(Self.ofOneRecord)) }
      isPart = isPart && record.count <= Self.mostCellsOfAPart
    }
    for cell in row.cells + (outer.first ?? [])
    where owners.count < 8 && cell.senses.has(anyOf: Senses(.userID, .email)) {
      if cell.value.looksLikeID, let id = cell.value.scalarText { owners.append(id.detached) }
    }
  }

  private func told(
    byPartsOf record: [Cell], depth: Int, countingSigns: Bool = true, cells: (Value) -> [Cell]
  ) -> Senses {
    guard depth > 0 else { return [] }
    return record.reduce(into: []) { senses, outer in
      let all = cells(outer.value.items?.first ?? outer.value)
      let inner = all.filter { !$0.senses.has(.publicity) }
      for cell in all where countingSigns && depth == 2 && cell.senses.has(.publicity) {
        noteSign(in: cell)
      }
      guard outer.value.members != nil else { return }
      let said = inner.reduce(told(byPartsOf: inner, depth: depth - 1, cells: cells)) {
        $0.union($1.confirmedSenses)
      }
      senses.formUnion(said.intersection(Self.toldByParts))
    }
  }

  private func noteSign(in cell: Cell) {
    let holdsMore = cell.value.members != nil || cell.value.items != nil
    guard cell.senses.has(.publicity) || holdsMore && cell.senses.has(.published), publicSigns.count < 4
    else { return }
    publicSigns.insert(cell.name.templateHash)
  }
}

extension Value {
  /// Seconds or milliseconds since 1970, in this century's first decades.
  fileprivate var isUnnamedTime: Bool {
    switch self {
    case .date: true
    case .integer(let number):
      (1_100_000_000..<2_000_000_000).contains(number > 1 << 36 ? number / 1000 : number)
    default: false
    }
  }
}
