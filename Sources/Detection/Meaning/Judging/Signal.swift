/// One piece of evidence about a column. A kind gives each its weight.
enum Signal: Sendable {
  /// Its own name has one of these senses.
  case named(Senses)
  /// A neighbour in its record does, or in a map that is part of the record.
  case beside(Senses)
  /// A neighbour of a record that holds its own does.
  case above(Senses)
  /// The name of its table, list or address does, or any name further out.
  case within(Senses)
  /// The nearest of those names does.
  case directlyIn(Senses)
  /// Its row's `type` or `unit` does.
  case typed(Senses)
  /// Another table of its database does, by its name or its columns.
  case joined(Senses)
  case conversational, bareWords, sentences, series, varied, single, markedPrivate, signOfPublicity

  static func named(_ senses: Sense...) -> Signal { .named(Senses(senses)) }
  static func beside(_ senses: Sense...) -> Signal { .beside(Senses(senses)) }
  static func above(_ senses: Sense...) -> Signal { .above(Senses(senses)) }
  static func within(_ senses: Sense...) -> Signal { .within(Senses(senses)) }
  static func directlyIn(_ senses: Sense...) -> Signal { .directlyIn(Senses(senses)) }
  static func typed(_ senses: Sense...) -> Signal { .typed(Senses(senses)) }
  static func joined(_ senses: Sense...) -> Signal { .joined(Senses(senses)) }

  /// `database` has the senses of all the file's tables.
  func holds(for column: ColumnProfile, in table: TableProfile, database: Senses) -> Bool {
    switch self {
    case .named(let senses): column.senses.has(anyOf: senses)
    case .beside(let senses): table.beside.has(anyOf: senses)
    case .above(let senses): table.above.subtracting(table.beside).has(anyOf: senses)
    case .within(let senses): table.within.has(anyOf: senses)
    case .directlyIn(let senses): table.nearest.has(anyOf: senses)
    case .typed(let senses): table.variant.senses.has(anyOf: senses)
    case .joined(let senses): table.store != 0 && database.has(anyOf: senses)
    case .conversational: column.isConversational
    case .sentences: column.hasSentences
    case .series: table.isSeries
    case .varied: column.distinct >= 3 && column.distinct * 2 > column.live.count
    case .single: table.rows == 1 && !table.isInList
    case .markedPrivate: table.variant.isPrivate == true
    case .bareWords: column.hasOnlyWords
    case .signOfPublicity: !table.publicSigns.isEmpty || table.within.has(.published)
    }
  }
}

/// A signal with its weight, and the words for it in a finding's detail.
struct Weight: Sendable {
  let signal: Signal
  let points: Int
  let phrase: String?

  init(_ signal: Signal, _ points: Int, _ phrase: String? = nil) {
    (self.signal, self.points, self.phrase) = (signal, points, phrase)
  }
}

extension Senses {
  fileprivate init(_ senses: [Sense]) { self = senses.reduce(into: []) { $0.add($1) } }
}
