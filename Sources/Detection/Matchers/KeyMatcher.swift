import ResidueEssentials
import ResidueFormats
import ResidueModel

/// Finds cryptographic keys that no text pattern can match: DER and PKCS #12 data, JSON Web Keys, and raw
/// bytes under a name such as `encryptionKey`.
struct KeyMatcher: GroupMatcher {
  let requiredHints: NameMeaning.Hints = .keyType
  let detector: Detector
  let locator: Locator

  static func hints(in words: [String]) -> NameMeaning.Hints {
    if words == ["kty"] { return .keyType }
    return words.count > 1 && words.last == "key" && !words.contains(where: Tag.otherKey.contains)
      ? .randomKey : []
  }

  func matches(inBinary bytes: Bytes, _ context: Context) -> [Match] {
    let isBareKey = PrivateKeyDER.isPrivateKey(bytes)
    if isBareKey || KeyStoreFile(bytes) == .unprotectedKey, let rule = detector.index(of: .privateKey) {
      // Report the key as base64, so that it is the same value as a PEM copy of that key.
      let draft = Locator.Draft(
        rule: rule, value: Bytes(Data(bytes).base64EncodedData()),
        detail: isBareKey ? "DER" : "PKCS #12 with no password")
      return locator.makeMatches(draft, context)
    }
    let named = context.name?.candidates.first { candidate in
      // Binary data named `token` is usually a push token, but binary data named `secret` is a key.
      let kind = candidate.rule == detector.index(of: .secretKey) ? .key : candidate.valueKind
      return !candidate.isStrict && kind.accepts(binary: bytes)
    }
    // Random bytes under a name that ends in `Key` are a secret key, unless they were decoded from hex. Those
    // are usually a hash that serves as a lookup key.
    let isRandomKey =
      context.name?.hints.contains(.randomKey) == true && bytes.count > 16
      && ValueKind.key.accepts(binary: bytes)
      && locator.decodings.last?.format != "hex"
    guard let rule = named?.rule ?? (isRandomKey ? detector.index(of: .secretKey) : nil) else { return [] }
    return locator.makeMatches(
      Locator.Draft(rule: rule, value: Bytes(utf8: bytes.hex), detail: "\(bytes.count) bytes"), context)
  }

  /// Matches the secret of a JSON Web Key: `d` for a private key, or `k` for a symmetric one.
  func matches(among members: [Value.Member], _ context: Context) -> [Match] {
    let key = Value.map(members)
    guard let type = key["kty"]?.bytes else { return [] }
    let (name, id): (Bytes, RuleID) = type == "oct" ? ("k", .cipherKey) : ("d", .privateKey)
    guard let secret = key[name]?.bytes, secret.count >= 16, let rule = detector.index(of: id) else {
      return []
    }
    return locator.makeMatches(
      Locator.Draft(rule: rule, value: secret, steps: [.key(name.string)], detail: "JSON Web Key"), context)
  }
}
