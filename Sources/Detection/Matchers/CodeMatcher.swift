import ResidueModel

/// Finds a sign-in code by the phone number or e-mail address that a request sends it with.
struct CodeMatcher: GroupMatcher {
  /// A longer record is an address or an order, whose code is another thing.
  private static let mostMembers: Int = 6

  let cue: NameMeaning.Cues = [.code, .addressee]
  let detector: Detector
  let names: NameCache
  let locator: Locator

  static func cues(in words: [String], senses: Senses) -> NameMeaning.Cues {
    words == ["code"] ? .code : senses.has(anyOf: Senses(.phone, .email)) ? .addressee : []
  }

  func matches(among members: [Value.Member], _ context: Context) -> [Match] {
    func member(_ cue: NameMeaning.Cues) -> Value.Member? {
      members.first { names.entry(for: $0.key).meaning.cues.contains(cue) }
    }
    guard members.count <= Self.mostMembers, let rule = detector.index(of: .oneTimeCode),
      member(.addressee)?.value.looksLikeContact == true,
      let code = member(.code), let digits = code.value.scalarText, (4...8).contains(digits.count),
      digits.allSatisfy(\.isDigit)
    else { return [] }
    return locator.matches(Locator.Find(rule: rule, value: digits, steps: [.key(code.key.string)]), context)
  }
}
