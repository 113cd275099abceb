import ResidueEssentials
import ResidueFormats

/// How likely a stored value is to be a database's passphrase. The likeliest comes first.
enum PassphraseLikelihood: Comparable {
  case namedForDatabase, namedAsSecret, randomSetting

  static let lengths: ClosedRange<Int> = 4...256
  private static let secretWords: [Bytes] = ["key", "pass", "pwd", "secret", "cipher", "crypt"]
  private static let databaseWords: [Bytes] = ["db", "database", "sql", "cipher", "crypt", "store", "vault"]

  /// Nil for a value that is not worth the time. A setting is a preference, or the whole of a small file.
  init?(of value: Bytes, named name: String, isSetting: Bool) {
    // The walk searches names too.
    guard value != Bytes(utf8: name) else { return nil }
    let name = Bytes(name.utf8.map(\.lowered))
    if Self.secretWords.contains(where: { name.find($0) != nil }) {
      self = Self.databaseWords.contains { name.find($0) != nil } ? .namedForDatabase : .namedAsSecret
    } else if isSetting, value.count >= 16, value.contains(where: \.isDigit),
      value.allSatisfy({ $0.isBase64 || $0.is("-") || $0.is("_") })
    {
      self = .randomSetting
    } else {
      return nil
    }
  }

  /// What an app may hand to SQLCipher for a Keychain secret: random bytes are often written out first.
  static func spellings(ofSecret secret: Bytes) -> [Bytes] {
    guard lengths.contains(secret.count) else { return [] }
    guard secret.textOrHex != secret.string else { return [secret] }
    return [secret, Bytes(Data(secret).base64EncodedData()), Bytes(utf8: secret.hex)]
  }
}

extension Bytes {
  /// A secret as a report reveals it.
  var textOrHex: String {
    Bytes(utf8: string) == self && allSatisfy { $0 >= 0x20 || $0.isSpace } ? string : hex
  }
}
