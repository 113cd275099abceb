import ResidueFormats
import ResidueModel

/// Extracts the credential from a ``SignInPhrase``. For `AUTH PLAIN AGpvAEZha2UtSG9yc2U3`, it is
/// `Fake-Horse7`.
struct SignInMatcher {
  /// How many bytes around a phrase are read. The limit keeps the time linear.
  private static let reach: Int = 1024
  private static let userParameters: Set<String> = Lexicon.set("u user username usr login email")
  private static let signInURLWords: Tag = "login signin logon auth authenticate"
  /// Words that often come with a number and are not passwords, as in `password SHA256` or `p=iPhone15`.
  private static let numberedWords: Tag = """
    sha md aes rsa pbkdf argon bcrypt scrypt hmac utf oauth fido tls http ios i os phone pad iphone ipad android step
    attempt try retry ms sec secs seconds min mins minutes days times bit bits bytes digit digits character item row tab
    fa hrs ago
    """

  let detector: Detector
  let names: NameCache
  let locator: Locator

  /// Returns the credential for `phrase`, whose pattern matched at `range`.
  func matches(of phrase: SignInPhrase, at range: Range<Int>, in text: Bytes, _ context: Context) -> [Match] {
    func password(_ value: Bytes?, at range: Range<Int>, encodings: [String] = []) -> [Match] {
      passwordMatches(value, at: (text, range), encodings: encodings, context)
    }
    switch phrase {
    case .saslPlain:
      for word in Runs.base64Words(in: text, after: range.upperBound, within: Self.reach) {
        guard let value = Self.password(inSASL: Base64.decode(text.slice(word))) else { continue }
        return password(value, at: word, encodings: ["base64"])
      }
      return []
    case .saslLogin, .saslPrompt:
      let isPrompt = phrase == .saslPrompt
      let answers = Self.answers(after: range.upperBound, lines: isPrompt ? 2 : 6, in: text)
      guard let answer = answers.dropFirst(isPrompt ? 0 : 1).first else { return [] }
      return password(Base64.decode(text.slice(answer)), at: answer, encodings: ["base64"])
    case .imapLogin:
      return Self.password(ofIMAPLoginAt: range, in: text).map { password($0.value, at: $0.range) } ?? []
    case .passCommand:
      // Skip ordinary words, since a test log has lines such as `PASS validation`.
      let value = text.slice(range)
      return value.hasSuffix("tion") || Vocabulary.knows(value.lowered.string)
        ? [] : password(value, at: range)
    case .shortParameter: return shortParameterMatches(at: range, in: text, context)
    case .spacedName: return spacedNameMatches(afterNameEndingAt: range.upperBound, in: text, context)
    }
  }

  /// Matches a SASL PLAIN message that was decoded from base64, even if no `AUTH PLAIN` precedes it.
  func matches(inDecoded bytes: Bytes, _ context: Context) -> [Match] {
    guard bytes.count <= 256, let password = Self.password(inSASL: bytes), password.count >= 6,
      bytes[0] == 0 || bytes.hasPrefix(bytes.parts(separatedBy: 0)[1]),
      locator.decodings.last?.format == "base64"
    else { return [] }
    return passwordMatches(password, at: (bytes, bytes.count - password.count..<bytes.count), context)
  }

  private func passwordMatches(
    _ password: Bytes?, at passage: Passage, encodings: [String] = [], needsReview: Bool = false,
    _ context: Context
  ) -> [Match] {
    guard let password, password.count >= 4, !Wording.isPlaceholder(password),
      let rule = detector.index(of: .loginPassword)
    else { return [] }
    var draft = Locator.Draft(rule: rule, value: password, passage: passage, needsReview: needsReview)
    draft.form = (passage.text.slice(passage.range), encodings)
    return locator.makeMatches(draft, context)
  }

  /// Returns the password of a SASL PLAIN message, which is `[identity] NUL user NUL password`.
  private static func password(inSASL message: Bytes) -> Bytes? {
    guard message.count(where: { $0 == 0 }) == 2, case let parts = message.parts(separatedBy: 0),
      parts.count == 3, parts[1].count >= 2, parts.allSatisfy(isTyped)
    else { return nil }
    return parts[2]
  }

  private static func isTyped(_ text: Bytes) -> Bool {
    text.allSatisfy { $0 >= 0x20 && $0 != 0x7F } && Bytes(utf8: text.string) == text
  }

  /// Returns the ranges of the client's answers in an `AUTH LOGIN` exchange: the base64 text that ends each
  /// of the next `lines` lines. The server's `Username:` and `Password:` prompts are left out.
  private static func answers(after start: Int, lines: Int, in text: Bytes) -> [Range<Int>] {
    let window = text.slice(from: start).slice(upTo: reach)
    let end = start + (window.offsets(of: "\n").dropFirst(lines - 1).first { _ in true } ?? window.count)
    return Runs.base64Words(in: text, after: start, within: end - start).filter { word in
      let rest = text.slice(word.upperBound..<end).prefix { !$0.is("\n") && !$0.is("\\") }
      let decoded = Base64.decode(text.slice(word))
      return word.count.isMultiple(of: 4) && !rest.contains(where: \.isAlphanumeric) && isTyped(decoded)
        && !["username:", "password:"].contains(decoded.string.lowercased())
    }
  }

  /// Returns the password of an IMAP `LOGIN` command, or nil if the line may be prose such as
  /// `LOGIN button tapped`. A real command needs more evidence, such as a tag and quotes in
  /// `A1 LOGIN jo "Fake-Horse7"`, a tag and a likely password, or the server's reply `A1 OK`.
  private static func password(ofIMAPLoginAt range: Range<Int>, in text: Bytes) -> (
    range: Range<Int>, value: Bytes
  )? {
    let command = text.slice(range)
    let isQuoted = command.hasSuffix("\"")
    let space = (6..<command.count - 1).last { command.has(isQuoted ? " \"" : " ", at: $0) }
    guard let start = space.map({ $0 + 1 }) else { return nil }
    let written = command.slice(from: start)
    let value =
      isQuoted ? Escapes.backslashDecoded(written.slice(from: 1).slice(upTo: written.count - 2)) : written
    let lead = text.slice(upTo: range.lowerBound - 1).suffix(24)
    let tag = Bytes(lead.reversed().prefix { $0.isAlphanumeric || ".:".utf8.contains($0) }.reversed())
    let isTagged = tag.contains(where: \.isDigit) && !tag.holds(":")
    let after = text.slice(from: range.upperBound).slice(upTo: reach)
    let isAnswered = ([" OK", " NO"] as [Bytes]).contains { after.find(Bytes(joining: [tag, $0])) != nil }
    let isSure =
      command[0].isUpper
      ? isTagged && isQuoted && (tag[0].isLetter || command[6].is("\""))
        || (isTagged || isQuoted) && looksLikePassword(value)
      : isTagged && tag[0].isLetter && looksLikePassword(value)
    return isSure || !tag.isEmpty && isAnswered ? (range.lowerBound + start..<range.upperBound, value) : nil
  }

  /// Matches the URL parameter `p`, which is more often a page, a product or a platform than a password. The
  /// query must also have a user name, and either the value must look like a password or the URL like a
  /// sign-in.
  private func shortParameterMatches(at range: Range<Int>, in text: Bytes, _ context: Context) -> [Match] {
    func isInURL(_ byte: UInt8) -> Bool { byte > 0x20 && !"\"'<>".utf8.contains(byte) }
    let before = text.slice(upTo: range.lowerBound).suffix(Self.reach).reversed().prefix(while: isInURL)
    let after = text.slice(from: range.upperBound).prefix(Self.reach).prefix(while: isInURL)
    let url = text.slice(range.lowerBound - before.count..<range.upperBound + after.count)
    let parameters = url.split { "?&;".utf8.contains($0) }.map { Bytes($0).parts(separatedBy: "=") }
    let hasUser = parameters.contains { pair in
      guard pair.count == 2, Self.userParameters.contains(pair[0].string) else { return false }
      let user = Escapes.percentDecoded(pair[1], plusIsSpace: false)
      return user.count <= 64 && user.contains(where: \.isLetter) && !user.holds("/")
        && (user.holds("@") || !ValueKind.isRandom(user, shortest: 16))
    }
    guard hasUser else { return [] }
    let value = Escapes.percentDecoded(text.slice(range), plusIsSpace: false)
    // Subsonic's clients write the password in hex.
    if value.hasPrefix("enc:") {
      return passwordMatches(Hex.decode(value.slice(from: 4)), at: (text, range), encodings: ["hex"], context)
    }
    let path = url.slice(upTo: url.find("?") ?? 0)
    let isSubsonic = path.find("/rest/") != nil && parameters.contains { $0.first == "c" }
    let isID = value.count > 40 || value.count >= 16 && value.allSatisfy(\.isHexDigit)
    let isSure = isSubsonic || Self.looksLikePassword(value) && !isID
    guard isSure || value.count >= 6 && Lexicon.split(path).has(Self.signInURLWords) && !value.holds("/")
    else {
      return []
    }
    return passwordMatches(value, at: (text, range), needsReview: !isSure, context)
  }

  /// Matches a value that follows a secret's name and a space, as in `password hunter22`. Prose such as
  /// `password reset` has the same pattern, so the value must not look like an ordinary word.
  private func spacedNameMatches(afterNameEndingAt end: Int, in text: Bytes, _ context: Context) -> [Match] {
    guard let name = Assignment.name(beforeSeparatorAt: end, in: text),
      let (range, isQuoted) = Assignment.word(afterNameEndingAt: end, in: text)
    else { return [] }
    // Include the previous word in the name, since it gives the kind of secret: `device token`, `API key`.
    let lead = text.slice(upTo: end - name.count)
    let kind = lead.hasSuffix(" ") ? lead.dropLast().suffix(16).reversed().prefix(while: \.isLetter).count : 0
    let fullName = kind > 0 && name.allSatisfy(\.isLetter) ? text.slice(lead.count - 1 - kind..<end) : name
    let value = isQuoted ? Escapes.backslashDecoded(text.slice(range)) : text.slice(range)
    let isLogged = locator.isInStatements(context)
    for candidate in names.entry(for: fullName).meaning.candidates {
      let isConvincing =
        switch candidate.valueKind {
        case .password:
          isQuoted && context.isLog && value.count >= 6 && !Vocabulary.knows(value.lowered.string)
            || Self.looksLikePassword(value) && (isLogged || isQuoted || value.contains(where: \.isUpper))
        case .digits: context.isLog && name != "pin"
        case .token, .opaque, .key: Self.looksLikeToken(value)
        default: false
        }
      let isStrict = candidate.isStrict && candidate.valueKind != .password
      guard isConvincing, let secret = candidate.valueKind.extract(from: value, strict: isStrict) else {
        continue
      }
      // The next word may name a file or a view, as in `password form.v2.html` or
      // `password ResetStep2Controller`.
      let mayBeName =
        candidate.valueKind == .password && !isQuoted && !value.contains(where: "!#$%^*@-".utf8.contains)
      if mayBeName, zip(value, value.dropFirst()).contains(where: { $0.is(".") && $1.isLetter }) { return [] }
      let isDoubtful = mayBeName && Lexicon.split(value).count { $0.first?.isLetter == true } >= 3
      return locator.makeMatches(
        Locator.Draft(rule: candidate.rule, value: secret, passage: (text, range), needsReview: isDoubtful),
        context)
    }
    return []
  }

  /// Returns whether `word` looks like a password without any context. `hunter22` does, and `reset!` does
  /// not.
  private static func looksLikePassword(_ word: Bytes) -> Bool {
    let hasInnerSymbol = word.dropFirst().dropLast().contains { "!#$%^*".utf8.contains($0) }
    let isEmail = word.holds("@") && word.holds(".")
    guard (6...64).contains(word.count), word.contains(where: \.isDigit) || hasInnerSymbol, !isEmail,
      word.count(where: \.isLetter) >= 3,
      !word.contains(where: { $0 >= 0x80 || "=:/()[]{}<>;".utf8.contains($0) }),
      !"%&#".utf8.contains(word[0]), !word.hasPrefix("0x"), !LocationTemplate.isUUID(word)
    else { return false }
    let words = word.split { !$0.isLetter }.flatMap { Lexicon.split(Bytes($0)) }
    return !words.allSatisfy {
      numberedWords.contains($0) || Tag.aboutSecret.contains($0) || Tag.neutral.contains($0)
    }
  }

  /// Returns whether `word` looks like a token, and not like a memory address or the next `name=value`.
  private static func looksLikeToken(_ word: Bytes) -> Bool {
    word.drop { !$0.is("=") }.allSatisfy { $0.is("=") } && !word.hasPrefix("0x")
      && word.allSatisfy { $0.isBase64 || "-_.~|%".utf8.contains($0) }
      && (LocationTemplate.isUUID(word) || ValueKind.isRandom(word, shortest: 16))
  }
}
