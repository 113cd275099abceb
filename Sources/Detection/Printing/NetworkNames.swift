import ResidueModel

/// Finds the names of Wi-Fi networks in keys and paths. Public maps turn such a name into an address.
enum NetworkNames {
  private static let fileEndings: Set<Bytes> = ["plist", "json", "txt", "db", "sqlite", "dat"]

  /// What follows `ssid`, as in `wifi.network.ssid.Home`.
  static func ranges(in text: Bytes) -> [Range<Int>] {
    let lowered = text.lowered
    var (found, next): ([Range<Int>], Int) = ([], 0)
    while let start = lowered.find("ssid", from: next), start + 5 < text.count {
      next = start + 4
      guard WordBounds.isBetweenWords(start, in: text) || lowered.has("b", at: start - 1) else { continue }
      // A network's name has at most 32 bytes, so that much tells whether one follows.
      let head = text.slice(from: next + 1).slice(upTo: 64)
      guard isName(head.slice(upTo: head.find("/") ?? head.count), after: text[next]) else { continue }
      let range = next + 1..<(text.find("/", from: next + 1) ?? text.count)
      found.append(range)
      next = range.upperBound
    }
    return found
  }

  /// Whether the keys below this one are networks, as those below `knownNetworks` are.
  static func areListed(under key: String) -> Bool {
    let name = Lexicon.split(key)
    return name.ends(with: .ssids) || name.ends(with: .networks) && name.has(.wifi)
  }

  private static func isName(_ rest: Bytes, after separator: UInt8) -> Bool {
    guard !rest.isEmpty, !fileEndings.contains(rest) else { return false }
    // `ssid_list` and `SSID_STR` are a programmer's.
    let isInOneCase = !rest.contains(where: \.isUpper) || !rest.contains(where: \.isLower)
    let isIdentifier = isInOneCase && rest.allSatisfy { $0.isLetter || $0.is("_") || $0.is(".") }
    return ".:=/".utf8.contains(separator) || "_- ".utf8.contains(separator) && !isIdentifier
  }
}
