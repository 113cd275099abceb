/// What a name says about the value under it.
final class NameMeaning: Sendable {
  struct Candidate {
    let rule: Int
    let value: ValueKind
    /// Set when other words blur the term, so that the value has to be more convincing.
    let isStrict: Bool
    /// Set when the name is the term and nothing else.
    let isBare: Bool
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
    /// `domain`: a name and a value beside it are a cookie.
    case domain
  }

  /// Whether the keys around it can change its meaning, as `apns` does that of `token`.
  let needsSurroundings: Bool

  init(candidates: [Candidate], explainsNumbers: Bool, role: Role, needsSurroundings: Bool = false) {
    self.needsSurroundings = needsSurroundings
    self.candidates = candidates
    self.explainsNumbers = explainsNumbers
    self.role = role
  }

  /// The same, but only a convincing value counts.
  var doubted: NameMeaning {
    NameMeaning(
      candidates: candidates.map { Candidate(rule: $0.rule, value: $0.value, isStrict: true, isBare: false) },
      explainsNumbers: explainsNumbers, role: role)
  }
}
