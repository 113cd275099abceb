import ResidueModel

/// Judges one record or map by its names, its values and its setting.
struct PersonalRecord {
  struct Field {
    let key: Bytes
    let value: Value
    let aspects: Aspects
  }

  /// One piece of personal data, and the key that it stands under.
  struct Datum {
    let rule: RuleID
    let key: Bytes
    let value: Bytes
    /// Set for a position that may be anyone's.
    var isLowered: Bool = false
  }

  private static let logLevels: Set<Bytes> = ["debug", "info", "warn", "warning", "error", "log"]

  private let fields: [Field]
  private let present: Aspects
  private let setting: RecordSetting

  /// `fields` are those that have an aspect and a value.
  init(_ fields: [Field], in setting: RecordSetting) {
    self.fields = fields
    self.setting = setting
    present = fields.reduce(into: []) { present, field in
      var aspects = field.aspects
      if aspects.contains(.time), !field.value.looksLikeTime { aspects.remove(.time) }
      if !aspects.isDisjoint(with: [.phone, .email]), !field.value.looksLikeContact {
        aspects.remove([.phone, .email])
      }
      present.formUnion(aspects)
    }
  }

  var data: [Datum] {
    let name = name
    let found = [
      message, position, name, contact(named: name), birthDate, address, health, call, transaction,
    ]
    .compactMap(\.self)
    return found.isEmpty || isWording ? identifiers : identifiers + found
  }

  private var isPublished: Bool { setting.contains(.published) || present.contains(.publicity) }

  /// In a table of labels every value is words, whatever its key promises.
  private var isWording: Bool {
    let typed: Aspects = [.birthDate, .time, .phone, .email, .postcode, .amount, .latitude]
    func isLabel(_ field: Field) -> Bool {
      guard let text = field.value.bytes, text.count <= 80,
        !text.contains(where: { $0.isDigit || $0.is("@") })
      else {
        return false
      }
      return !field.aspects.isDisjoint(with: typed) && !Wording.isPlaceholder(text)
        || Self.repeats(field.key, in: text)
    }
    return fields.allSatisfy { $0.value.bytes != nil } && fields.contains(where: isLabel)
      && !present.contains(.time)
  }

  /// `First name` under `firstName`.
  private static func repeats(_ key: Bytes, in text: Bytes) -> Bool {
    let (name, words) = (
      Bytes(key.filter(\.isLetter).map(\.lowered)), Bytes(text.filter(\.isLetter).map(\.lowered))
    )
    return words == name || (name.count >= 7 && name != "address" && words.find(name) != nil)
  }

  private func first(_ aspects: Aspects, where fits: (Value) -> Bool) -> Field? {
    present.isDisjoint(with: aspects)
      ? nil : fields.first { !$0.aspects.isDisjoint(with: aspects) && fits($0.value) }
  }

  private func datum(_ rule: RuleID, _ field: Field?) -> Datum? {
    field.map { Datum(rule: rule, key: $0.key, value: Self.text(of: $0.value) ?? $0.key) }
  }

  /// For a list or a map, its longest value.
  private static func text(of value: Value, depth: Int = 2) -> Bytes? {
    guard let parts = value.items ?? value.members?.map(\.value) else { return value.scalarText }
    return parts.prefix(16).compactMap { depth > 0 ? text(of: $0, depth: depth - 1) : $0.scalarText }.max {
      $0.count < $1.count
    }
  }

  private var identifiers: [Datum] {
    guard !present.isDisjoint(with: [.userID, .deviceID]),
      !setting.contains(.wording) || present.contains(.time)
    else {
      return []
    }
    func isID(_ value: Value) -> Bool { value.looksLikeID && value.bytes?.holds("@") != true }
    // A handle has no digits, and neither has a label.
    let user = first(.userID) { isID($0) && ($0.bytes?.contains { $0.isDigit } != false || !isWording) }
    let device = first(.deviceID) {
      isID($0) && $0.scalarText.map { $0.count >= 12 && $0.contains(where: \.isDigit) } == true
    }
    return [isPublished ? nil : datum(.userID, user), datum(.deviceID, device)].compactMap(\.self)
  }

  private var message: Datum? {
    guard present.contains(.body), isCorrespondence else { return nil }
    let bodies = fields.filter { $0.aspects.contains(.body) && Self.isWritten($0.value) }
    // The subject stands in for a mail whose body has not been fetched.
    return datum(.message, bodies.first { !$0.aspects.contains(.subjectLine) } ?? bodies.first)
  }

  /// A body may come with its type, as in `{"type": "text", "body": …}`, and that may be stored as text.
  private static func isWritten(_ body: Value) -> Bool {
    if body.members != nil { return text(of: body).map { Value.text($0).looksLikeProse } == true }
    return body.looksLikeProse
      || body.bytes.map { $0.hasPrefix("{") && $0.slice(upTo: 256).find(#""text":"#) != nil } == true
  }

  private var isDiagnostic: Bool {
    present.contains(.diagnostics) || first(.kind) { Self.logLevels.contains($0.bytes ?? "") } != nil
  }

  private var isCorrespondence: Bool {
    // A mail has a sender and a recipient, whatever else a search index keeps beside it.
    let parties = fields.filter { $0.aspects.contains(.correspondent) && $0.value.bytes?.holds("@") == true }
    if parties.count >= 2, !setting.contains(.wording) { return true }
    let isFiled = present.contains(.conversation) || setting.contains(.conversations)
    if present.contains(.correspondent), isFiled, !setting.contains(.wording) {
      return !isPublished || present.contains(.conversation)
    }
    guard !isPublished, !setting.contains(.wording), !isDiagnostic else { return false }
    if present.contains(.correspondent) {
      return present.contains(.time) || fields.contains(where: Self.namesSender)
    }
    guard !present.contains(.title) || present.contains(.conversation) else { return false }
    return isFiled && (!present.isDisjoint(with: [.time, .author]) || setting.contains(.searchIndex))
  }

  /// `from` and `to` alone may be a range or a translation.
  private static func namesSender(_ field: Field) -> Bool {
    field.aspects.contains(.correspondent)
      && (field.key.count >= 6 && field.key != "direction" || field.value.looksLikeContact
        || field.value == .text("user") || field.value == .text("assistant"))
  }

  private var position: Datum? {
    var pair: (key: Bytes, point: Coordinates)?
    if let latitude = first(.latitude, where: { $0.number != nil }),
      let point = Coordinates(
        latitude: latitude.value.number, longitude: first(.longitude) { $0.number != nil }?.value.number)
    {
      pair = (latitude.key, point)
    } else if let field = first(.position, where: { Coordinates($0) != nil }),
      let point = Coordinates(field.value),
      // Drawings have positions too.
      field.value.bytes != nil || !field.key.string.lowercased().hasSuffix("position")
    {
      pair = (field.key, point)
    }
    guard let (key, point) = pair else { return nil }
    let isNamedPlace = !present.isDisjoint(with: [.anyName, .title, .street])
    let isOwn =
      present.contains(.fix) && present.contains(.time) || RecordSetting(names: [key]).contains(.whereabouts)
      || !isPublished && !isNamedPlace
        && (setting.contains(.whereabouts) || !present.isDisjoint(with: [.fix, .motion, .time]))
    return Datum(rule: .location, key: key, value: point.text, isLowered: !isOwn)
  }

  private var name: Datum? {
    guard !setting.contains(.wording), !isPublished else { return nil }
    if let field = first(.personName, where: \.looksLikePersonName) { return datum(.personName, field) }
    // A shop has a name and a phone number too, but it also has an address.
    let isPerson =
      present.contains(.birthDate) || setting.contains(.person)
      || !present.isDisjoint(with: [.phone, .email])
        && (setting.contains(.people) || present.isDisjoint(with: [.street, .latitude]))
    return isPerson ? datum(.personName, first(.anyName, where: \.looksLikePersonName)) : nil
  }

  /// An entry of an address book, if there turn out to be several.
  private func contact(named name: Datum?) -> Datum? {
    name == nil ? nil : datum(.contacts, first([.phone, .email], where: \.looksLikeContact))
  }

  private var birthDate: Datum? {
    isPublished ? nil : datum(.birthDate, first(.birthDate, where: \.looksLikeBirthDate))
  }

  private var address: Datum? {
    guard !isPublished, !setting.contains(.wording) else { return nil }
    let hasPostcode = first(.postcode) { $0.scalarText?.contains(where: \.isDigit) == true } != nil
    let field = first(.street) { $0.looksLikeStreet || (hasPostcode && $0.looksLikeProse) }
    // A log's `line` is text with numbers in it too.
    return hasPostcode || field?.key.string.lowercased().hasPrefix("line") == false
      ? datum(.postalAddress, field) : nil
  }

  private var health: Datum? {
    guard !present.isDisjoint(with: [.condition, .measurement, .reading]), !setting.contains(.wording) else {
      return nil
    }
    // A leaflet lists symptoms too. A person's record has the person, or the time of a measurement.
    let isAboutSomeone =
      setting.contains(.people) || !present.isDisjoint(with: [.personName, .birthDate, .userID])
      || present.contains(.time) && !present.contains(.condition)
    guard !isPublished, isAboutSomeone || present.isDisjoint(with: [.title, .anyName]) else { return nil }
    let condition = first(.condition) { value in
      Self.text(of: value).map {
        $0.contains(where: \.isLetter) && !Wording.isPlaceholder($0) && $0.find("://") == nil
      } == true
        || value.bytes?.contains { $0 >= 0x80 } == true
    }
    let measurement = first(.measurement) { value in
      if case .date = value { return true }
      return value.number.map { $0 > 1 } ?? (value.bytes?.first?.isDigit == true)
    }
    let reading =
      setting.contains(.health) && isAboutSomeone ? first(.reading) { $0.number != 0 && $0.bool == nil } : nil
    return datum(.health, condition ?? measurement ?? reading)
  }

  private var call: Datum? {
    guard present.contains(.time), !present.isDisjoint(with: [.duration, .callDetail]), !isPublished else {
      return nil
    }
    let length = first(.duration) { $0.number != nil }
    let isCall =
      (length != nil && setting.contains(.calls))
      || (length?.value.number ?? 0 > 0 && present.contains(.phone))
      || (present.contains(.callDetail)
        && (setting.contains(.calls) || !present.isDisjoint(with: [.phone, .correspondent])))
    guard isCall, let key = (length ?? first(.callDetail) { _ in true })?.key,
      let time = first(.time, where: \.looksLikeTime)
    else { return nil }
    return Datum(rule: .calls, key: key, value: Self.text(of: time.value) ?? key)
  }

  private var transaction: Datum? {
    guard present.contains(.amount), !isPublished,
      present.contains(.counterparty) || (setting.contains(.money) && present.contains(.time))
    else { return nil }
    return datum(
      .transactions,
      first(.amount) { ($0.number ?? $0.members?.lazy.compactMap(\.value.number).first ?? 0) != 0 })
  }
}
