/// Everything that a key or column name says about its value.
///
/// `accessToken` says that a token rule may match, and `orderId` that a long number is not a card number.
/// `value` says that a neighbouring key may hold the real name.
final class NameMeaning: Sendable {
  /// A rule whose term is in the name. The rule matches if the value is also of the required kind.
  struct Candidate {
    let rule: Int
    let valueKind: ValueKind
    /// Whether other words make the name ambiguous, so that the value must be more convincing.
    let isStrict: Bool
    /// Whether the name is exactly the rule's term, with no other words.
    let isBare: Bool

    /// False for names such as `login` and `account`. These can hold anything, and indicate a secret only if
    /// the value has the form `user:password`.
    var indicatesSecret: Bool { if case .login = valueKind { false } else { true } }
  }

  /// The rules that may match a value under this name, most specific first.
  let candidates: [Candidate]
  /// Whether the name is that of an id or a time, whose value is not a card number even if it passes the
  /// checksum.
  let explainsNumbers: Bool
  let role: Role

  /// How a generic key helps to name a value. In `{"name": "pin", "value": "4829"}`, `name` is a name field
  /// and `value` is a value field.
  enum Role {
    case other
    /// A key such as `key` or `name`, whose value may be the name of a sibling.
    case nameField
    /// A key such as `value` or `data`, which takes its meaning from its parent or a sibling.
    case valueField
    /// The key `access` or `refresh`. Under a parent that names a secret, as in `{"token": {"access": …}}`,
    /// it is read as `access_token` or `refresh_token`.
    case tokenKind
    case cookieHeader
    /// The column `id`. In a row without a name field, an id such as `auth_token` names the row's value.
    case idField
    /// A key such as `number` or `documentNumber`, where the parent or a sibling says what is numbered.
    case number
    /// A key such as `type` or `documentKind`, whose value says what kind of record this is.
    case typeField
    /// The key `domain`, which makes a name and a value beside it a cookie.
    case domain
    /// The key `host`, which makes a name and a value beside it a cookie if the record also has cookie flags,
    /// as in a browser's cookie table.
    case host
  }

  /// Hints that a name gives about its whole record or map. They decide which ``GroupMatcher``s examine it.
  struct Hints: OptionSet {
    let rawValue: UInt8

    /// The name is `kty`, as in a JSON Web Key.
    static var keyType: Hints { Hints(rawValue: 1) }
    /// The name is that of a card's security code or expiry date.
    static var cardDetail: Hints { Hints(rawValue: 2) }
    static var securityCode: Hints { Hints(rawValue: 4) }
    /// The name may be that of a card number, if another card detail is beside it.
    static var cardNumber: Hints { Hints(rawValue: 8) }
    /// The name has several words and ends in `key`, and no word says that the key is public or is used for
    /// lookup.
    static var randomKey: Hints { Hints(rawValue: 16) }
    /// The name is `code`, or a variant such as `verifyCode`.
    static var code: Hints { Hints(rawValue: 32) }
    /// The name is that of a phone number or e-mail address, to which a sign-in code could be sent.
    static var addressee: Hints { Hints(rawValue: 64) }
    static var salt: Hints { Hints(rawValue: 128) }
  }

  let hints: Hints
  let tags: ColumnTags
  /// Whether some rule treats a value of the right format under this name as a secret.
  let namesASecret: Bool
  /// Whether the parent key or the neighbouring keys can change the name's meaning. See ``ResolvedName``.
  let needsSurroundings: Bool

  init(candidates: [Candidate], explainsNumbers: Bool, role: Role, hints: Hints, tags: ColumnTags) {
    self.tags = tags
    self.candidates = candidates
    self.explainsNumbers = explainsNumbers
    self.role = role
    self.hints = hints
    namesASecret = candidates.contains(where: \.indicatesSecret)
    needsSurroundings = role == .valueField || role == .tokenKind || role == .number
  }

  /// Whether the name is that of a passport or another identity document.
  var namesADocument: Bool { candidates.contains { $0.valueKind == .document } }

  /// For a name that no rule matches, a shared stand-in that keeps only what affects a value:
  /// ``explainsNumbers``, the `position` tag and the `randomKey` hint. `orderId` and `userId` get the same
  /// one, so they can share a cached result. Nil if the name has none of the three.
  var reduced: NameMeaning? {
    let number =
      (explainsNumbers ? 1 : 0) + (tags.has(.position) ? 2 : 0) + (hints.contains(.randomKey) ? 4 : 0)
    return number == 0 ? nil : Self.reducedMeanings[number - 1]
  }

  private static let reducedMeanings: [NameMeaning] = (1...7).map {
    NameMeaning(
      candidates: [], explainsNumbers: $0 & 1 != 0, role: .other, hints: $0 & 4 != 0 ? .randomKey : [],
      tags: $0 & 2 != 0 ? ColumnTags(.position) : [])
  }

  /// Whether the name can change what is reported for its value.
  var affectsValue: Bool {
    explainsNumbers || role == .valueField || tags.has(anyOf: .personalData.subtracting(ColumnTags(.anyName)))
      || candidates.contains { !$0.isStrict && $0.indicatesSecret }
  }
}
