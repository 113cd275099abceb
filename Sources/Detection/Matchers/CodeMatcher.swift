import ResidueModel

/// Finds a sign-in code by the phone number or e-mail address that a request sends it with. Six digits in any other
/// sign-in request need review.
struct CodeMatcher: GroupMatcher {
  /// A longer record is an address or an order, whose code is another thing.
  private static let mostMembers: Int = 6
  /// A sign-in request also describes the device and the client.
  private static let mostMembersOfRequest: Int = 16
  private static let longestAddress: Int = 512
  /// Words that may stand before `code` in its name.
  private static let qualifiers: Set<String> = Lexicon.set(
    "auth confirm confirmation verify security email phone")
  /// In an address, or in a key above the record.
  private static let signIn: Tag = """
    login signin logon signup auth authenticate authentication oauth verify verification otp totp mfa fa twofactor twostep
    challenge passwordless sessions
    """
  /// In the keys beside the code.
  private static let ofSignIn: Tag = """
    username ~passw login challenge mfa otp twofactor granttype verificationid sessioninfo rememberme rememberdevice trustdevice
    """
  /// Many servers number their answers with six digits, as in `{"code": 400101, "message": …}`.
  private static let answer: Tag = "response error errors result"
  private static let ofAnswer: Tag = "message msg error errors status success description reason result"
  private static let otherCodes: Tag =
    "coupon promo voucher discount invite referral product postal zip address"

  let cue: NameMeaning.Cues = .code
  let detector: Detector
  let names: NameCache
  let locator: Locator

  static func cues(in words: [String], senses: Senses) -> NameMeaning.Cues {
    words.last == "code" && words.dropLast().allSatisfy(qualifiers.contains)
      ? .code : senses.has(anyOf: Senses(.phone, .email)) ? .addressee : []
  }

  func matches(among members: [Value.Member], _ context: Context) -> [Match] {
    func member(_ cue: NameMeaning.Cues) -> Value.Member? {
      members.first { names.entry(for: $0.key).meaning.cues.contains(cue) }
    }
    guard members.count <= Self.mostMembersOfRequest, let code = member(.code),
      let digits = code.value.scalarText,
      (4...8).contains(digits.count), digits.allSatisfy(\.isDigit)
    else { return [] }
    let isSure =
      members.count <= Self.mostMembers && Lexicon.split(code.key).count == 1
      && member(.addressee)?.value.looksLikeContact == true
    guard isSure || digits.count == 6 && isSignInRequest(members),
      let rule = detector.index(of: isSure ? .oneTimeCode : .possibleCode)
    else { return [] }
    // The rule for a one-time code is at `low`, and would let the scan pass.
    let find = Locator.Find(
      rule: rule, value: digits, steps: [.key(code.key.string)], needsReview: digits.count == 6)
    return locator.matches(find, context)
  }

  /// `?code=482913` in a sign-in URL that stands in running text. A URL on its own is opened as a record.
  func matches(ofParameter name: Bytes, after sign: Range<Int>, in text: Bytes, _ context: Context) -> [Match]
  {
    let digits = Bytes(text.slice(from: sign.upperBound).prefix(7).prefix(while: \.isAlphanumeric))
    guard digits.count == 6, digits.allSatisfy(\.isDigit), let rule = detector.index(of: .possibleCode) else {
      return []
    }
    let before = text.slice(upTo: sign.lowerBound).slice(from: sign.lowerBound - Self.longestAddress)
    guard let space = before.lastIndex(where: \.isSpace), case let url = before.slice(from: space + 1),
      let query = url.find("?"), case let words = Lexicon.split(url.slice(upTo: query)),
      words.has(Self.signIn), !words.has(Self.otherCodes)
    else { return [] }
    let passage = (text, sign.upperBound..<sign.upperBound + digits.count)
    return locator.matches(
      Locator.Find(rule: rule, value: digits, passage: passage, steps: [.key(name.string)]), context)
  }

  /// Whether the record's own keys, those above it or its address speak of a sign-in, and nothing makes it an answer.
  private func isSignInRequest(_ members: [Value.Member]) -> Bool {
    let keys = members.map { Lexicon.split($0.key) }
    let above = locator.keyPath.map { Lexicon.split($0.text) }
    guard !keys.contains(where: { $0.ends(with: Self.ofAnswer) || $0 == ["data"] }),
      !above.contains(where: { $0.has(Self.answer) })
    else { return false }
    let places = above + locator.addresses.map { Lexicon.split($0.slice(upTo: $0.find("?") ?? $0.count)) }
    return !(keys + places).contains { $0.has(Self.otherCodes) }
      && (keys.contains { $0.has(Self.ofSignIn) } || places.contains { $0.has(Self.signIn) })
  }
}
