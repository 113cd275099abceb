import ResidueModel

/// One named value in a record or map, as the profiler sees it.
struct ProfiledCell {
  let key: NameCache.Entry
  /// The value's name: its key, or the name that the store's schema gives to that key.
  let name: NameCache.Entry
  let value: Value
  /// Whether the key is itself a stored value, as in `{"name": …, "value": …}`. See
  /// ``LocationStep/Kind/label``.
  var isLabel: Bool = false
  /// Whether the value is stored, and reported, in another file. See ``Field/isInAnotherFile``.
  var isInAnotherFile: Bool = false
  /// The form of the value, or for a list, of its first item that has a form. Nil if the value cannot be
  /// personal data.
  var form: ValueForm?
  var point: Coordinates?

  init(_ key: NameCache.Entry, named name: NameCache.Entry? = nil, _ value: Value, isLabel: Bool = false) {
    self.key = key
    self.name = name ?? key
    self.value = value
    self.isLabel = isLabel
    // A key that is a sentence may be the user's own text. Skip the value, because a finding would print the
    // key.
    guard !key.isSentence else { return }
    let nameTags = self.name.meaning.tags
    guard let items = value.items else {
      form = ValueForm(of: value, named: nameTags)
      return
    }
    for item in items.prefix(8) where form == nil { form = ValueForm(of: item, named: nameTags) }
  }

  var tags: ColumnTags { name.meaning.tags }

  var isTime: Bool { form == .date || form == .longNumber && (tags.has(.time) || value.isUnixTime) }

  /// The name's tags, with `.time` set only if the value really is a time.
  var confirmedTags: ColumnTags {
    isTime ? tags.union(ColumnTags(.time)) : tags.subtracting(ColumnTags(.time))
  }
}

/// The non-empty cells of one record.
struct ProfiledRow {
  /// What a row says about its own type and visibility. Rows of different variants are classified as separate
  /// tables, so that a few posts with `"visibility": "direct"` are not outweighed by many public ones.
  struct Variant: Hashable {
    /// For a row such as `{"type": "heartRate", "value": 71}`, a hash of the `type` or `unit` that says what
    /// the value is. Nil if the row has no generic column such as `value`.
    var type: UInt64?
    /// Whether the row is marked private or public. Nil if it has no such marking.
    var isPrivate: Bool?
  }

  private static let privateVisibilities: Set<Bytes> = ["direct", "private", "specified"]

  var cells: [ProfiledCell] = []

  var time: Value? { cells.first(where: \.isTime)?.value }

  var variant: Variant {
    var variant = Variant()
    lazy var hasMeasurement = cells.contains { $0.tags.has(.measurement) }
    for index in cells.indices where cells[index].tags.has(anyOf: ColumnTags(.kind, .visibility)) {
      let name = cells[index].name
      let value = cells[index].value
      if name.meaning.tags.has(.visibility) {
        let text = value.bytes?.slice(upTo: 16).lowered ?? ""
        // A 1 means private under `is_private`, but could mean anything under `visibility` or `privacy`.
        let isSet = value.bool == true || value.int == 1 && !name.name.lowered.hasSuffix("y")
        if isSet || Self.privateVisibilities.contains(text) { variant.isPrivate = true }
        if text == "public", variant.isPrivate == nil { variant.isPrivate = false }
      } else if variant.type == nil, let text = value.bytes, hasMeasurement {
        variant.type = text.slice(upTo: 100).quickHash()
      }
    }
    return variant
  }

  /// Sets `point` on each cell that holds a position, or that holds the first of a position's two numbers.
  mutating func findPoints() {
    for index in cells.indices where cells[index].point == nil {
      cells[index].point = cells[index].key.isSentence ? nil : point(at: index)
      let isCoordinate = cells[index].tags.has(anyOf: ColumnTags(.latitude, .longitude))
      // Clear the form of a cell that holds coordinates, so that it is not also profiled as a number or a
      // text. Two adjacent numbers that are only guessed to be coordinates keep theirs, since they may be
      // measurements.
      if isCoordinate || cells[index].point.map({ !$0.isGuess || cells[index].form != .number }) == true {
        cells[index].form = nil
      }
    }
  }

  private func point(at index: Int) -> Coordinates? {
    let cell = cells[index]
    if cell.tags.has(.latitude) {
      // A row may have several positions, so prefer the first longitude after this latitude.
      let longitude =
        cells[index...].prefix(64).first { $0.tags.has(.longitude) }
        ?? cells[..<index].suffix(256).last { $0.tags.has(.longitude) }
      return Coordinates(latitude: cell.value.degrees, longitude: longitude?.value.degrees)
    }
    if let point = Coordinates(cell.value) {
      // A list of numbers under `position` is only a guess, because drawings use that name too. A text
      // without dots is an encoded polyline, which is certain under any name.
      let isNamed =
        cell.value.bytes.map { cell.tags.has(.position) || !$0.holds(".") }
        ?? (cell.tags.has(.position) && !cell.key.name.lowered.hasSuffix("position"))
      return isNamed ? point : point.guessed
    }
    guard cell.form == .number, cell.tags.isEmpty, cell.value.int == nil, index + 1 < cells.count,
      cells[index + 1].form == .number, cells[index + 1].tags.isEmpty
    else { return nil }
    return Coordinates(guessing: cell.value.number, cells[index + 1].value.number)
  }
}

extension Value {
  /// The value in degrees, from a number or from text with a hemisphere, such as `31.76959S`.
  fileprivate var degrees: Double? {
    guard let text = bytes, let last = text.last, "NSEW".utf8.contains(last) else { return number }
    return text.quantity.map { "SW".utf8.contains(last) ? -$0 : $0 }
  }
}
