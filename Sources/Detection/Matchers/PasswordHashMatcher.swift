import ResidueModel

/// Finds a hash and its salt below a key that names a password, as in `{"password": {"salt": …, "hash": …}}`.
struct PasswordHashMatcher: GroupMatcher {
  /// Keys that hold a password record. macOS keeps a user's hash under `ShadowHashData`, in the field
  /// `entropy`.
  private static let parentNames: Tag = "~passw passcode pin shadowhash"
  private static let hashNames: Tag = "hash digest verifier entropy"

  let requiredHints: NameMeaning.Hints = .salt
  let detector: Detector
  let locator: Locator

  func matches(among members: [Value.Member], _ context: Context) -> [Match] {
    guard let hash = members.first(where: { Lexicon.split($0.key).ends(with: Self.hashNames) }),
      let value = Self.text(of: hash.value), let rule = detector.index(of: .passwordHash),
      locator.keyPath.contains(where: { $0.isName && Lexicon.split($0.text).has(Self.parentNames) })
    else { return [] }
    return locator.makeMatches(
      Locator.Draft(rule: rule, value: value, steps: [.key(hash.key.string)]), context)
  }

  /// Returns the hash as text, in hex if it is binary. Returns nil if the value's size or regularity rules
  /// out a hash.
  private static func text(of value: Value) -> Bytes? {
    guard let bytes = value.bytes, (16...512).contains(bytes.count) else { return nil }
    let text = bytes.allSatisfy { $0 > 0x20 && $0 < 0x7F } ? bytes : Bytes(utf8: bytes.hex)
    return ValueKind.isRandom(text, shortest: 16) ? text : nil
  }
}
