import ResidueFormats

/// How likely a stored value is to be a key or a passphrase. The cases go from most to least likely.
enum KeyLikelihood: Comparable {
  case namedForDatabase, namedAsSecret, random, secretText, oneWord, unlikely

  /// The lengths, in bytes, of the values that are tried as keys or passphrases.
  static let lengths: ClosedRange<Int> = 4...256

  /// Rates a value. `name` is its dictionary key or column, or else its file's name. It is nil for a string
  /// in code.
  init(of value: Bytes, named name: String?) {
    // The walker also passes each dictionary key as a value, and the text `dbKey` is not itself a secret.
    if let name, value != Bytes(utf8: name), case let words = Lexicon.split(name), words.has(.keyMaterial) {
      self = words.has(.database) ? .namedForDatabase : .namedAsSecret
    } else if !value.isPrintableUTF8 {
      self = [16, 24, 32, 48, 64].contains(value.count) ? .random : .unlikely
    } else if value.count < 6 || value.hasSuffix(":") || value[0].is("_") || value[0].is("/")
      || value.find("://") != nil || value.holds("%") && value.holds(" ")
    {
      self = .unlikely
    } else if !value.holds(" "), value.count >= 12,
      value.contains(where: { $0.isDigit || "!@#$^&*".utf8.contains($0) }), value.isRandomText
    {
      self = .random
    } else if value.count <= 48,
      Lexicon.split(value).has(.secretText)
        || !value.holds(" ") && value.contains(where: { $0.isDigit || "!@#$".utf8.contains($0) })
    {
      self = .secretText
    } else {
      self = value.holds(" ") || value.holds(".") ? .unlikely : .oneWord
    }
  }
}
