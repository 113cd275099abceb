/// Says in plain words what an answer rests on. It quotes nothing from the evidence.
///
/// For example: "43 texts, each with a sender and a time, judged by the column's name and the names around it".
struct Reason {
  /// What the network is told, in the groups that a reader would tell apart.
  private static let grounds: [(words: String, roles: Set<Feature.Role>)] = [
    ("the column's name", [.name]),
    ("its table's or file's name", [.parent, .around, .file]),
    ("the names around it", [.beside, .nested, .outer]),
    ("the words in its record", [.type]),
    ("the words in its values", [.words]),
  ]
  /// A ground is mentioned if the score falls by this much without it.
  private static let leastLoss: Int = 48

  private let judged: JudgedColumn
  private let judgedBy: String

  init(for judged: JudgedColumn) {
    let features = judged.table.features + judged.column.features
    let losses = Self.grounds.map { ground in
      let rest = Network.trained.sums(of: features.filter { !ground.roles.contains($0.role) })
      return judged.scores[judged.kind] - Network.trained.scores(for: rest)[judged.kind]
    }
    let strongest = losses.indices.filter { losses[$0] >= Self.leastLoss }.sorted { losses[$0] > losses[$1] }
    let words = strongest.prefix(2).sorted().map { Self.grounds[$0].words }
    self.judged = judged
    judgedBy =
      judged.answer.certainty == .probablyPublic
      ? ", probably public"
      : words.isEmpty ? "" : ", judged by " + words.joined(separator: " and ")
  }

  /// `count` is that of the column's different values, either the live or the deleted ones.
  func text(counting count: Int) -> String {
    let (table, noun) = (judged.table, judged.column.form.noun)
    let cues = judged.kind.cues.filter {
      table.beside.has($0) && !judged.column.name.meaning.senses.has($0)
    }
    let named = cues.compactMap(\.noun).uniqued().prefix(2)
    let isInEach = count > 1 && cues.prefix(2).allSatisfy(table.inEveryRow.has)
    let company = named.isEmpty ? "" : "\(isInEach ? ", each" : "") with " + named.joined(separator: " and ")
    return "\(count) \(count == 1 ? noun.one : noun.many)\(company)\(judgedBy)"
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

extension Sense {
  fileprivate var noun: String? {
    switch self {
    case .sender: "a sender"
    case .recipient: "a recipient"
    case .conversation: "a conversation"
    case .time: "a time"
    case .noteState: "a folder, due date or mark"
    case .personName, .fullName, .anyName: "a name"
    case .birthDate: "a date of birth"
    case .fix: "an accuracy"
    case .motion: "a speed, course or height"
    case .phone: "a phone number"
    case .email: "an e-mail address"
    case .duration: "a duration"
    case .counterparty: "a merchant or payee"
    case .currency: "a currency"
    case .visit: "a count or time of visits"
    case .start: "a start"
    case .attendee: "attendees or a recurrence"
    case .postcode: "a postcode"
    default: nil
    }
  }
}
