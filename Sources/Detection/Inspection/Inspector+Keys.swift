import ResidueEssentials
import ResidueFormats
import ResidueModel

/// Recognises key material that has no text form for a pattern to match.
extension Inspector {
  func matchKey(inBinary bytes: Bytes, _ context: Context) {
    if PrivateKeyDER.matches(bytes), let rule = detector.index(ofRule: "key.private") {
      // As base64, it is the same value as the PEM block that it may have come from.
      return report(rule: rule, value: Bytes(Data(bytes).base64EncodedData()), detail: "DER", context)
    }
    let named = context.name?.candidates.first {
      // Data called `token` is mostly a push token; data called `secret` is a key.
      !$0.isStrict
        && ($0.rule == detector.index(ofRule: "key.secret") ? .key : $0.value).accepts(binary: bytes)
    }
    guard let named else { return }
    report(rule: named.rule, value: Bytes(utf8: bytes.hex), detail: "\(bytes.count) bytes", context)
  }

  /// A JSON Web Key is private when it has `d`, or `k` if it is symmetric.
  func matchKey(inMap map: Value, _ context: Context) {
    guard let type = map["kty"]?.bytes, case let name:Bytes = type == "oct" ? "k" : "d",
      let secret = map[name]?.bytes, secret.count >= 16,
      let rule = detector.index(ofRule: type == "oct" ? "key.cipher" : "key.private")
    else { return }
    within(.key(name)) { report(rule: rule, value: secret, detail: "JSON Web Key", context) }
  }
}
