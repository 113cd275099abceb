import ResidueModel

extension RuleException {
  private static let quantities: Tag = """
    timeout duration interval delay period elapsed latency uptime ttl lifetime age seconds secs millis milliseconds
    microseconds nanoseconds minutes ticks count counter total bytes attempts retries failures remaining max min
    limit threshold
    """

  private static let chatDomains: String = """
    @s.whatsapp.net @s.whatsapp @c.us @g.us @hosted.lid @thread.v2 @thread.tacv2 @thread.skype @unq.gbl.spaces @chat.facebook.com
    @talk.kik.com @groups.kik.com @groupchat.google.com
    """

  /// Exceptions for numbers that are measurements or ids, and for contact details that are not a private
  /// person's.
  static let ofNumbersAndAddresses: [RuleException] = [
    RuleException(
      "The field's name shows that the number is a duration or a count",
      rules: [.card, .pin, .password, .oneTimeCode],
      when: .value { $0.allSatisfy(\.isDigit) }
        && (.name(endsWith: quantities)
          || (.name(startsWith: quantities) || .name(startsWith: "time last")) && .value(isRoundOrATime)),
      becomes: .falseAlarm, example: "idleServerTimeout: 2419500012345674",
      butNot: "maxCard: 4111111111111111"),
    RuleException(
      "The number is the delay before the app locks", rules: [.pin, .password],
      when: .name(has: "autolock auto after grace lockout idle require ask") && .value(isRoundOrATime),
      becomes: .falseAlarm, example: #"{"autoLockPasscode": 3600}"#, butNot: #"{"autoLockPasscode": 4816}"#),
    RuleException(
      "The number is an account id in a sign-in service named Passport", rules: [.identityNumber],
      when: .name(has: "passportuser passportuid"), becomes: .falseAlarm,
      example: "passport_user ← 900000123",
      butNot: "user_passport ← 900000123"),
    RuleException(
      "The number ends in too many zeros to be a card number", rules: [.card],
      when: .value { $0.hasSuffix("000000") },
      becomes: .falseAlarm, example: "waited 2419500000000000", butNot: "paid with 4111111111111111"),
    RuleException(
      "The value is a chat id in the format of an e-mail address", rules: [.email],
      when: .value(endsWith: chatDomains)
        || .value { $0.find("@conference.") != nil || $0.find("@muc.") != nil }
        || .name(endsWith: "jid jids") || .textBefore(endsWith: "xmpp: acct:"),
      becomes: .chatID, example: "12025550123@s.whatsapp.net", butNot: "jane.fake@whatsapp.example"),
    RuleException(
      "The address belongs to a company or a service", rules: [.email],
      when: .value(
        startsWith: "noreply no-reply no_reply donotreply do-not-reply newsletter@")
        || .value(endsWith: ".gserviceaccount.com") || .path("*.strings *.arb"),
      becomes: .businessContact, example: "newsletter@example.org", butNot: "nora@example.org"),
    RuleException(
      "The phone number is a toll-free or service number", rules: [.phone, .phoneField],
      when: .value(isTollFree) || .name(has: "support hotline helpline helpdesk") || .path("*.strings *.arb"),
      becomes: .businessContact, example: "phone ← +1 833 555 0138", butNot: "phone ← +1 202 555 0138"),
    RuleException(
      "The leading @ shows that the value is a handle on a federated network, such as Mastodon",
      rules: [.email],
      when: .textBefore(endsWith: "@"),
      becomes: .chatID, example: "follow @jane@social.example.org", butNot: "mail @ jane@social.example.org"),
  ]

  /// Returns whether `value` is a North American toll-free number.
  @Sendable private static func isTollFree(_ value: Bytes) -> Bool {
    let digits = value.keeping(\.isDigit)
    let area = digits.slice(from: 1).slice(upTo: 3).string
    return digits.count == 11 && digits.hasPrefix("1")
      && ["800", "833", "844", "855", "866", "877", "888"].contains(area)
  }

  /// Returns whether `value` looks like a duration or a time: a multiple of 300 (five minutes in seconds), a
  /// multiple of 1000 (a second in milliseconds), or a Unix time.
  @Sendable private static func isRoundOrATime(_ value: Bytes) -> Bool {
    guard !value.hasPrefix("0"), let number = Int(value.string) else { return false }
    return number.isMultiple(of: 300) || number.isMultiple(of: 1000)
      || value.count == 10 && value.hasPrefix("1")
  }
}
