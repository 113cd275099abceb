import ResidueModel

/// Finds a one-time sign-in code under the generic name `code`.
///
/// A code beside a phone number or e-mail address in a small record matches the rule for one-time codes, as
/// in `{"phone": "+12025550143", "code": "482913"}`. Six digits in any other sign-in request match the rule
/// for possible codes. In a record, a six-digit code needs review under either rule.
struct CodeMatcher: GroupMatcher {
  /// The most members that a record may have for its code to be certain. A larger record is probably an
  /// address or an order, whose code is not a secret.
  private static let mostMembers: Int = 6
  /// The most members that a sign-in request may have. It may also describe the device and the client.
  private static let mostMembersOfRequest: Int = 16
  private static let longestURL: Int = 512
  /// Words that may come before `code` in the name of a sign-in code.
  private static let qualifiers: Set<String> = Lexicon.set(
    "auth confirm confirmation verify security email phone")
  /// Words that indicate a sign-in when they appear in the URL or in a parent key.
  private static let signInWords: Tag = """
    login signin logon signup auth authenticate authentication oauth verify verification otp totp mfa fa twofactor twostep
    challenge passwordless sessions
    """
  /// Words that indicate a sign-in when they appear in the keys beside the code.
  private static let signInKeys: Tag = """
    username ~passw login challenge mfa otp twofactor granttype verificationid sessioninfo rememberme rememberdevice trustdevice
    """
  /// Parent keys that mark a server's response. Many servers use six-digit status codes, as in
  /// `{"code": 400101, "message": …}`.
  private static let responseWords: Tag = "response error errors result"
  private static let responseKeys: Tag = "message msg error errors status success description reason result"
  private static let otherCodes: Tag =
    "coupon promo voucher discount invite referral product postal zip address"

  let requiredHints: NameMeaning.Hints = .code
  let detector: Detector
  let names: NameCache
  let locator: Locator

  static func hints(in words: [String], tags: ColumnTags) -> NameMeaning.Hints {
    words.last == "code" && words.dropLast().allSatisfy(qualifiers.contains)
      ? .code : tags.has(anyOf: ColumnTags(.phone, .email)) ? .addressee : []
  }

  func matches(among members: [Value.Member], _ context: Context) -> [Match] {
    func member(_ hint: NameMeaning.Hints) -> Value.Member? {
      members.first { names.entry(for: $0.key).meaning.hints.contains(hint) }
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
    // Six digits need review even if the code is certain, because the one-time code rule is only `low` and
    // would not fail the run.
    let find = Locator.Draft(
      rule: rule, value: digits, steps: [.key(code.key.string)], needsReview: digits.count == 6)
    return locator.makeMatches(find, context)
  }

  /// Matches `?code=482913` in a sign-in URL inside other text. A URL that is a whole value is parsed into
  /// its parameters instead, which ``matches(among:_:)`` examines.
  func matches(ofParameter name: Bytes, after sign: Range<Int>, in text: Bytes, _ context: Context) -> [Match]
  {
    let digits = Bytes(text.slice(from: sign.upperBound).prefix(7).prefix(while: \.isAlphanumeric))
    guard digits.count == 6, digits.allSatisfy(\.isDigit), let rule = detector.index(of: .possibleCode) else {
      return []
    }
    let before = text.slice(upTo: sign.lowerBound).slice(from: sign.lowerBound - Self.longestURL)
    guard let space = before.lastIndex(where: \.isSpace), case let url = before.slice(from: space + 1),
      let query = url.find("?"), case let words = Lexicon.split(url.slice(upTo: query)),
      words.has(Self.signInWords), !words.has(Self.otherCodes)
    else { return [] }
    let passage = (text, sign.upperBound..<sign.upperBound + digits.count)
    return locator.makeMatches(
      Locator.Draft(rule: rule, value: digits, passage: passage, steps: [.key(name.string)]), context)
  }

  /// Returns whether the record's keys, its parent keys or its URL indicate a sign-in, and nothing suggests a
  /// server's response or another kind of code.
  private func isSignInRequest(_ members: [Value.Member]) -> Bool {
    let keys = members.map { Lexicon.split($0.key) }
    let above = locator.keyPath.map { Lexicon.split($0.text) }
    guard !keys.contains(where: { $0.ends(with: Self.responseKeys) || $0 == ["data"] }),
      !above.contains(where: { $0.has(Self.responseWords) })
    else { return false }
    let surroundings =
      above + locator.addresses.map { Lexicon.split($0.slice(upTo: $0.find("?") ?? $0.count)) }
    return !(keys + surroundings).contains { $0.has(Self.otherCodes) }
      && (keys.contains { $0.has(Self.signInKeys) } || surroundings.contains { $0.has(Self.signInWords) })
  }
}
