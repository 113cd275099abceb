/// What a name says about the value under it.
final class NameMeaning: Sendable {
  struct Candidate {
    let rule: Int
    let value: ValueKind
    /// Set when other words blur the term, so that the value has to be more convincing.
    let isStrict: Bool
    /// Set when the name is the term and nothing else.
    let isBare: Bool

    /// `login` and `account` name anything at all, and say something only about `user:password`.
    var namesAnyValue: Bool { if case .login = value { false } else { true } }
  }

  /// In the order of the rules.
  let candidates: [Candidate]
  /// Whether it names an id or a time, which is then no card number even if it looks like one.
  let explainsNumbers: Bool
  let role: Role

  enum Role {
    case other
    /// `key` or `name`: its value may name a sibling.
    case naming
    /// `value` or `data`: it stands for whatever its parent or sibling names.
    case holding
    /// `access` or `refresh`: it says which of its parent's tokens this is.
    case qualifying
    case cookieHeader
    /// `id`: its value names a sibling if nothing else does.
    case identifying
    /// `number` or `documentNumber`: its parent or a sibling says of what.
    case number
    /// `type` or `documentKind`: its value says what its record is.
    case typing
    /// `domain`: a name and a value beside it are a cookie.
    case domain
    /// `host`: they are one if a cookie's flags stand there too, as in a browser's table.
    case host
  }

  /// What a name says about the record or map that has it.
  struct Cues: OptionSet {
    let rawValue: UInt8

    /// `kty`, as in a JSON Web Key.
    static var keyType: Cues { Cues(rawValue: 1) }
    /// A card's security code or expiry.
    static var cardDetail: Cues { Cues(rawValue: 2) }
    static var securityCode: Cues { Cues(rawValue: 4) }
    /// It could be a card number's name, if a detail stands beside it.
    static var cardNumber: Cues { Cues(rawValue: 8) }
    /// It ends in `key`, and does not say that the key is public or a way to look something up.
    static var randomKey: Cues { Cues(rawValue: 16) }
    /// `code`, and the number or address that one is sent to.
    static var code: Cues { Cues(rawValue: 32) }
    static var addressee: Cues { Cues(rawValue: 64) }
    static var salt: Cues { Cues(rawValue: 128) }
  }

  let cues: Cues
  let senses: Senses
  /// Whether a rule takes the value under it for a secret, if it looks the part.
  let namesASecret: Bool
  /// Whether the keys around it can change its meaning.
  let needsSurroundings: Bool

  init(candidates: [Candidate], explainsNumbers: Bool, role: Role, cues: Cues, senses: Senses) {
    self.senses = senses
    self.candidates = candidates
    self.explainsNumbers = explainsNumbers
    self.role = role
    self.cues = cues
    namesASecret = candidates.contains(where: \.namesAnyValue)
    needsSurroundings = role == .holding || role == .qualifying || role == .number
  }

  /// Whether it names a passport or another identity document.
  var namesADocument: Bool { candidates.contains { $0.value == .document } }

  /// For a name that no rule reads: one of a few shared meanings, which says as much about the value under it.
  var reduced: NameMeaning? {
    let number =
      (explainsNumbers ? 1 : 0) + (senses.has(.position) ? 2 : 0) + (cues.contains(.randomKey) ? 4 : 0)
    return number == 0 ? nil : Self.reducedMeanings[number - 1]
  }

  private static let reducedMeanings: [NameMeaning] = (1...7).map {
    NameMeaning(
      candidates: [], explainsNumbers: $0 & 1 != 0, role: .other, cues: $0 & 4 != 0 ? .randomKey : [],
      senses: $0 & 2 != 0 ? Senses(.position) : [])
  }

  /// Whether it changes what becomes of the value under it.
  var isTelling: Bool {
    explainsNumbers || role == .holding || senses.has(anyOf: .subjects.subtracting(Senses(.anyName)))
      || candidates.contains { !$0.isStrict && $0.namesAnyValue }
  }
}
