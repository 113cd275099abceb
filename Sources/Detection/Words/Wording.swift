import ResidueModel

/// Recognises text that appears under a secret's name but is not a secret, such as
/// `"password": "Enter your password"` or `"token": "null"`.
enum Wording {
  private static let placeholders: Set<Bytes> = Set(
    Lexicon.list(
      """
      null nil none undefined true false yes no n/a unknown empty unset default required optional hidden redacted
      filtered masked private secret string text boolean number object function enabled disabled invalid incorrect
      missing expired changed reset updated accepted rejected fail failed success error pass test sample example
      placeholder changeme keychain (null) current-password new-password always never void control treatment
      present absent
      """
    )
  ).union(terms.map(Bytes.init(utf8:)))

  /// The word "password" in the languages that apps are translated into.
  private static let terms: Set<String> = Lexicon.set(
    """
    password passwords passwd passcode passwort kennwort wachtwoord contraseña contrasenya senha palavra-passe parola
    parolă hasło heslo geslo lozinka jelszó lösenord adgangskode kodeord passord salasana parool parole slaptažodis
    şifre пароль парола лозинка κωδικός 密码 密碼 パスワード 비밀번호
    """)

  /// Words that are typical of validation messages and prompts.
  private static let interfaceWords: Set<String> = Lexicon.set(
    """
    characters character chars must least enter required please blank too invalid incorrect forgot match min minimum
    your again confirm phrase passphrase zeichen caracteres caractères
    """
  ).union(terms)

  /// Returns whether `value` stands in for a secret, as `null`, `<token>`, `%@`, `****` or a regular
  /// expression does.
  static func isPlaceholder(_ value: Bytes) -> Bool {
    guard let first = value.first, let last = value.last else { return true }
    let isBracketed = [("<", ">"), ("[", "]"), ("{", "}")].contains { first.is($0.0) && last.is($0.1) }
    let isFormat = first.is("%") && value.count <= 10 && (last.is("@") || last.is("s") || last.is("d"))
    let text = value.contains { $0 >= 0x80 } ? Bytes(utf8: value.string.lowercased()) : value.lowered
    let isPattern =
      first.is("^") && last.is("$") && value.contains(where: "[{\\".utf8.contains) || value.find("(?=") != nil
    return isPattern || (isBracketed && !value.contains(where: \.isDigit)) || isFormat
      || isMask(text) || placeholders.contains(text)
      || (["%@", "${", "$(", "YOUR_", "your_", "__CFURL", "__empty"] as [Bytes]).contains(
        where: value.hasPrefix)
      || (["***", "EXAMPLE", "abcdefghijklmnopqrstuvwxyz"] as [Bytes]).contains { value.find($0) != nil }
  }

  private static func isMask(_ text: Bytes) -> Bool {
    let marks = "*•●x.-_# "
    return marks.utf8.contains(text[0]) && text.string.allSatisfy(marks.contains)
  }

  /// Returns whether `value` has four words or more, and none that is typical of a prompt.
  static func mayBePassphrase(_ value: Bytes) -> Bool {
    value.count <= 128 && value.count(where: \.isSpace) >= 3 && !value.holds("\n") && !isPlaceholder(value)
      && !Lexicon.split(value).contains(where: interfaceWords.contains)
  }

  /// Returns whether `value` is a label, a prompt, a validation message or the localisation key of one.
  static func isInterfaceText(_ value: Bytes) -> Bool {
    let words = Lexicon.split(value)
    let hasDigit = value.contains(where: \.isDigit)
    let mentions = words.contains(where: interfaceWords.contains)
    if value.contains(0x20) {
      let isSentence =
        !value[0].isLower && !hasDigit
        && value.allSatisfy { $0.isLetter || $0 >= 0x80 || " .,:;!?'()-".utf8.contains($0) }
      // A sentence has short words or punctuation, whereas a passphrase has only long words.
      let isPhrase =
        words.count >= 4 && words.allSatisfy { $0.utf8.count >= 4 }
        && value.allSatisfy { $0.isLetter || $0.is(" ") }
      return mentions || isSentence && !isPhrase
    }
    if value.contains(0x7C) { return mentions }
    guard !hasDigit else { return false }
    // Text that is all Hebrew, Arabic, Chinese or another script above U+05BF is a label, since such scripts
    // are not typed into password fields.
    if value[0] >= 0xD7, value.allSatisfy({ $0 >= 0x80 }) { return true }
    let isKey =
      value[0].isLower && words.count > 1 || value.contains(0x5F) || value.hasSuffix("*")
      || value.hasSuffix(":")
    return isKey && words.contains(where: terms.contains)
  }
}
