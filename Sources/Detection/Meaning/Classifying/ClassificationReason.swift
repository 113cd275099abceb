/// Explains a classification in plain words, without quoting any evidence.
///
/// For example: "43 texts, each with a sender and a time, judged by the column's name and the names of nearby
/// fields". "Judged by" names up to two groups of features: those without which the score falls the most.
struct ClassificationReason {
  /// The classifier's features in groups, each with the words that an explanation uses for it.
  private static let featureGroups: [(words: String, roles: Set<Feature.Role>)] = [
    ("the column's name", [.name]),
    ("the name of the table or file", [.parent, .around, .file]),
    ("the names of nearby fields", [.beside, .nested, .outer]),
    ("the words in nearby fields", [.type]),
    ("the words in the values", [.words]),
  ]
  /// A group of features is mentioned only if the score falls by at least this much without it.
  private static let minScoreDrop: Int = 48

  private let personal: PersonalColumn
  private let closingClause: String

  init(for personal: PersonalColumn) {
    let features = personal.table.features + personal.column.features
    let losses = Self.featureGroups.map { group in
      let rest = Network.trained.sums(of: features.filter { !group.roles.contains($0.role) })
      return personal.scores[personal.kind] - Network.trained.scores(for: rest)[personal.kind]
    }
    let strongest = losses.indices.filter { losses[$0] >= Self.minScoreDrop }.sorted {
      losses[$0] > losses[$1]
    }
    let words = strongest.prefix(2).sorted().map { Self.featureGroups[$0].words }
    self.personal = personal
    closingClause =
      personal.answer.certainty == .probablyPublic
      ? ", probably public"
      : words.isEmpty ? "" : ", judged by " + words.joined(separator: " and ")
  }

  /// Returns the explanation. `count` is the number of distinct values, either live or deleted.
  func text(counting count: Int) -> String {
    let table = personal.table
    let noun = personal.column.form.noun
    let hints = personal.kind.hints.filter {
      table.tagsInAnyRow.has($0) && !personal.column.name.meaning.tags.has($0)
    }
    let named = hints.compactMap(\.noun).uniqued().prefix(2)
    let isInEach = count > 1 && hints.prefix(2).allSatisfy(table.tagsInEveryRow.has)
    let neighbours =
      named.isEmpty ? "" : "\(isInEach ? ", each" : "") with " + named.joined(separator: " and ")
    return "\(count) \(count == 1 ? noun.one : noun.many)\(neighbours)\(closingClause)"
  }
}

extension ValueForm {
  fileprivate var noun: (one: String, many: String) {
    switch self {
    case .text: ("text", "texts")
    case .number, .longNumber: ("number", "numbers")
    case .date: ("date", "dates")
    case .point: ("position", "positions")
    case .contact: ("phone number or e-mail address", "phone numbers or e-mail addresses")
    case .link: ("link", "links")
    case .userID, .deviceID: ("id", "ids")
    }
  }
}

extension ColumnTag {
  fileprivate var noun: String? {
    switch self {
    case .sender: "a sender"
    case .recipient: "a recipient"
    case .conversation: "a conversation"
    case .time: "a time"
    case .noteState: "a folder, due date or status"
    case .personName, .fullName, .anyName: "a name"
    case .birthDate: "a date of birth"
    case .gpsAccuracy: "a GPS accuracy"
    case .motion: "a speed, heading or altitude"
    case .phone: "a phone number"
    case .email: "an e-mail address"
    case .duration: "a duration"
    case .counterparty: "a merchant or payee"
    case .currency: "a currency"
    case .visit: "a visit count or time"
    case .start: "a start time"
    case .attendee: "attendees or a repeat rule"
    case .postcode: "a postcode"
    default: nil
    }
  }
}
