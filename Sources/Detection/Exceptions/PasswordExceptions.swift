import ResidueFormats
import ResidueModel

extension RuleException {
  private static let translations: Condition = .path(
    "*.lproj/**/* *.strings *.arb locale/**/* locales/**/* i18n/**/* l10n/**/* translations/**/*")

  /// The prefixes that SOPS, Jasypt, Spring, OpenSSL, Vault, Ansible, Fernet and Instagram put on encrypted
  /// values.
  private static let ciphertextPrefixes: String = """
    ENC[ ENC( {cipher} {AES} U2FsdGVkX1 vault:v $ANSIBLE_VAULT; gAAAAA #PWD_INSTAGRAM:4: #PWD_INSTAGRAM_BROWSER:10:
    """

  /// Exceptions for values under a name such as `password` or `pin` that are not a plain password or PIN.
  static let ofPasswords: [RuleException] = [
    RuleException(
      "The value has a prefix that marks it as ciphertext",
      rules: [.password, .recoverySecret, .cipherKey, .secretKey],
      when: .value(startsWith: ciphertextPrefixes) && .value { $0.count >= 24 }, becomes: .falseAlarm,
      example: "password ← ENC[AES256_GCM,data:FAKE0f4k3==,iv:FAKE1f4k3==,type:str]",
      butNot: "password ← ENC(fake)7"),
    RuleException(
      "The value is ciphertext, stored with its IV", rules: [.password, .recoverySecret],
      when: .value { isEncodedRandomBytes($0) } && .neighbour("iv nonce initializationvector")
        || .value { value in
          let parts = value.parts(separatedBy: ":")
          return (2...3).contains(parts.count) && parts.allSatisfy { isEncodedRandomBytes($0, shortest: 12) }
        },
      becomes: .falseAlarm, example: #"{"password": "+kQB9/pEAff6RAH3+kQB9w==", "iv": "+kQB9/pEAff6RAH3"}"#,
      butNot: #"{"password": "Fake-Horse7", "iv": "+kQB9/pEAff6RAH3"}"#),
    RuleException(
      "The value is a salted hash", rules: [.password],
      when: .value(startsWith: "$2a$ $2b$ $2y$ $argon2 $scrypt$ $pbkdf2 pbkdf2_sha $6$")
        && .value { $0.count >= 40 },
      becomes: .passwordHash, example: "password ← $2b$12$\(random)\(random)F", butNot: "password ← $2b$Fake7"
    ),
    RuleException(
      "The value is a message or a setting for a form field", rules: [.password, .recoverySecret],
      when: .parent(endsWith: "errors validation validations features flags labels placeholders")
        && .value { !looksLikeSecret($0) },
      becomes: .falseAlarm, example: #"{"errors": {"password": ["too_short"]}}"#,
      butNot: #"{"errors": {"password": "Fake-Horse7"}}"#),
    RuleException(
      "The value is a field's label in a translation file", rules: [.password, .recoverySecret],
      when: translations && .value(isLabel)
        && (Condition(namesLanguage) || .value { !$0[0].isLower } && !Condition(isBesideUserName)),
      becomes: .falseAlarm, example: Example("password ← mot secret", path: "translations/fr-CA.json"),
      butNot: Example(#"{"user": "jane", "password": "Sunshine"}"#, path: "translations/account.json")),
    RuleException(
      "The value names a compiler pass, as in Metal's shader cache", rules: [.password],
      when: .name(is: "pass") && (.path("com.apple.metal*/**/* *.metallib") || Condition(isInCompilerRemark)),
      becomes: .falseAlarm, example: "--- !Analysis\nPass:  asm-printer\nName:  InstructionCount\n",
      butNot: "---\nUser:  jane\nPass:  fake-horse\n"),
    RuleException(
      "The value is part of a postal address, where “pincode” means a postal code", rules: [.pin],
      when: .name(is: "pincode") && .parent(endsWith: "address addresses shipping billing"),
      becomes: .falseAlarm,
      example: #"{"address": {"pincode": "411001"}}"#, butNot: #"{"user": {"pincode": "411001"}}"#),
    RuleException(
      "The value names a hardware pin, such as a GPIO pin", rules: [.pin], when: .value(isPort),
      becomes: .falseAlarm,
      example: #"{"led_pin": "GPIO17"}"#, butNot: #"{"tx_pin": "4816"}"#),
    RuleException(
      "The number is a code point in an icon font's table of names", rules: [.pin, .password, .oneTimeCode],
      when: .neighbours(atLeast: 20) { $0.int.map((0xE000...0x10FFFF).contains) == true },
      becomes: .falseAlarm,
      example: #"{"pin": 61709\#(String(repeating: #", "icon": 61000"#, count: 20))}"#,
      butNot: #"{"pin": 61709, "icon": 61000}"#),
  ]

  private static let ports: Set<String> = Lexicon.set(
    "gpio gp io pin tx rx txd rxd adc dac ain din dout pwm sda scl sck clk mosi miso uart spi rts cts int irq pa pb pc pd"
  )

  /// Returns whether `value` names a hardware pin, such as `TXD2` or `PA13`.
  @Sendable private static func isPort(_ value: Bytes) -> Bool {
    let name = Bytes(value.prefix(while: \.isLetter))
    let number = value.slice(from: name.count)
    return ports.contains(name.string.lowercased()) && number.count <= 2 && number.allSatisfy(\.isDigit)
  }

  /// Returns whether the value is in an LLVM optimisation remark, which starts with a line such as
  /// `--- !Missed` and has `Pass:` on the next line.
  @Sendable private static func isInCompilerRemark(_ surroundings: Surroundings) -> Bool {
    guard let (text, range) = surroundings.passage else { return false }
    let before = text.slice(upTo: range.lowerBound).slice(from: range.lowerBound - 64)
    return ["--- !Passed", "--- !Missed", "--- !Analysis", "--- !Failure"].contains { before.find($0) != nil }
  }

  /// Returns whether `value` is the hex or base64 of at least `shortest` random-looking bytes that are not
  /// text.
  private static func isEncodedRandomBytes(_ value: Bytes, shortest: Int = 16) -> Bool {
    guard value.allSatisfy(\.isBase64), value.count.isMultiple(of: 4) else { return false }
    let bytes = Hex.decode(value) ?? Base64.decode(value)
    return bytes.count >= shortest && !TextTraits(of: bytes).isPlainASCII && Randomness.looksRandom(value)
  }

  /// Returns whether `value` reads like a UI label: several words, non-Latin text, or one plain word with
  /// optional closing punctuation.
  @Sendable private static func isLabel(_ value: Bytes) -> Bool {
    if value.holds(" ") || value.count(where: { $0 >= 0x80 }) * 2 > value.count { return true }
    let word = value.dropLast(value.reversed().prefix(while: ":*?.".utf8.contains).count)
    return word.allSatisfy { $0.isLetter || $0 >= 0x80 || "-_'".utf8.contains($0) }
      && !looksLikeSecret(Bytes(word))
  }

  /// Returns whether the file is a localisation file, or its name, folders or enclosing keys contain a
  /// language code such as `de` or `pt-BR`.
  @Sendable private static func namesLanguage(_ surroundings: Surroundings) -> Bool {
    let path = Bytes(utf8: surroundings.filePath)
    if path.find(".lproj/") != nil || path.hasSuffix(".strings") || path.hasSuffix(".arb") { return true }
    return (path.parts(separatedBy: "/").suffix(3) + surroundings.keys.dropLast()).contains { name in
      name.split { "._-".utf8.contains($0) }.contains { $0.count == 2 && $0.allSatisfy(\.isLower) }
    }
  }

  /// Returns whether the value is beside an actual user name, as in `"user": "jane"`, rather than a
  /// translated label, as in `"user": "Benutzer"`. An actual name usually starts in lower case or has an `@`.
  @Sendable private static func isBesideUserName(_ surroundings: Surroundings) -> Bool {
    surroundings.neighbours.contains { member in
      ["user", "username", "login", "email"].contains(Lexicon.split(member.key).joined())
        && member.value.bytes.map { $0.first?.isLower == true || $0.holds("@") } == true
    }
  }
}
