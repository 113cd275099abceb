import ResidueModel

/// One named value of a record or a map.
struct Cell {
  let name: NameCache.Entry
  /// Those of its name, or of the name that the schema declares for it.
  let senses: Senses
  let value: Value
  /// Whether its name is the text of a neighbour. See ``Step/Kind/label``.
  var isLabel: Bool = false

  var key: Bytes { name.name }

  /// The senses that its value bears out. A form's label under `date` is no time.
  var confirmedSenses: Senses {
    var senses = senses
    if senses.has(anyOf: Self.times), !value.looksLikeTime { senses.subtract(Self.times) }
    if senses.has(anyOf: Self.contacts), !value.looksLikeContact { senses.subtract(Self.contacts) }
    if senses.has(anyOf: Self.parties),
      key.hasPrefix("role")
        ? !Self.speakers.contains(value.bytes ?? "") : key.count <= 4 && !value.looksLikeParty
    {
      senses.subtract(Self.parties)
    }
    return senses
  }

  private static let times: Senses = .init(.time, .start, .end, .edited)
  private static let speakers: Set<Bytes> = ["user", "assistant", "human", "model"]
  private static let contacts: Senses = .init(.phone, .email)
  /// `from`, `to` and `role` also name a range, a translation or a permission.
  private static let parties: Senses = .init(.sender, .recipient)
}

/// The cells of one record that have a value.
struct Row {
  private static let logLevels: Set<Bytes> = [
    "debug", "info", "warn", "warning", "error", "log", "verbose", "trace", "fatal",
  ]
  private static let privateMarks: Set<Bytes> = ["direct", "private"]

  /// What a row says of itself. Rows that differ in this are judged apart.
  struct Variant: Hashable {
    /// Those of the value of its `type` or `unit`.
    var senses: Senses = []
    /// Nil if it says neither.
    var isPrivate: Bool?
  }

  var cells: [Cell] = []
  var isAmongCalls: Bool = false

  func first(_ sense: Sense, where fits: (Value) -> Bool) -> Value? {
    cells.first { $0.senses.has(sense) && fits($0.value) }?.value
  }

  var time: Bytes? { first(.time, where: \.looksLikeTime)?.longestText() }

  /// The same reading or amount at another time is another record.
  func stamped(_ text: Bytes?) -> Bytes? {
    text.map { text in time.map { Bytes(joining: [text, " at ", $0]) } ?? text }
  }

  func variant(by names: NameCache) -> Variant {
    var variant = Variant()
    for cell in cells where cell.senses.has(anyOf: Self.describing) {
      let text = cell.value.bytes?.slice(upTo: 100)
      if cell.senses.has(.visibility) {
        if cell.value.bool == true || Self.privateMarks.contains(text ?? "") { variant.isPrivate = true }
        if text == "public", variant.isPrivate == nil { variant.isPrivate = false }
      } else if let text, !text.isEmpty {
        variant.senses.formUnion(names.entry(for: text).meaning.senses.intersection(Self.givenByTypes))
        if text.count <= 7, Self.logLevels.contains(text.lowered) {
          variant.senses.add(.wording)
        }
      }
    }
    return variant
  }

  private static let describing: Senses = .init(.kind, .visibility)
  private static let givenByTypes: Senses = .init(
    .measurement, .health, .history, .calendar, .notes, .calls, .money, .workout)
  private static let typed: Senses = .init(.birthDate, .time, .phone, .email, .postcode, .amount, .latitude)

  func point(at cell: Cell) -> Coordinates? {
    guard !cell.senses.has(.latitude) else {
      // Of several pairs, each latitude has the longitude that follows it.
      let later = cells.drop { $0.name !== cell.name }
      let longitude = later.first { $0.senses.has(.longitude) } ?? cells.last { $0.senses.has(.longitude) }
      return Coordinates(latitude: cell.value.number, longitude: longitude?.value.number)
    }
    // Drawings have positions too.
    return cell.value.bytes != nil || !cell.key.string.lowercased().hasSuffix("position")
      ? Coordinates(cell.value) : nil
  }

  /// In a table of labels every value is words, whatever its key promises.
  var isWording: Bool {
    guard cells.allSatisfy({ $0.senses.isEmpty || $0.value.bytes != nil }), time == nil else { return false }
    return cells.contains { cell in
      guard !cell.senses.isEmpty, let text = cell.value.bytes, text.count <= 80,
        !text.contains(where: { $0.isDigit || $0.is("@") })
      else { return false }
      return cell.senses.has(anyOf: Self.typed) && cell.key != "data" && !Wording.isPlaceholder(text)
        || cell.senses.has(anyOf: .subjects) && Self.repeats(cell.key, in: text)
    }
  }

  /// `First name` under `firstName`.
  private static func repeats(_ key: Bytes, in text: Bytes) -> Bool {
    func letters(of text: Bytes) -> Bytes { text.keeping { $0.isLetter }.lowered }
    let length = key.count { $0.isLetter }
    guard length >= 8 || text.count(where: { $0.isLetter }) == length else { return false }
    return length == 0 || letters(of: text).find(letters(of: key)) != nil
  }
}
