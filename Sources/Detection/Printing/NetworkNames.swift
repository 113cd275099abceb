import ResidueModel

/// Finds the names of Wi-Fi networks in keys and paths. They are masked because public databases map a
/// network's name to a street address.
enum NetworkNames {
  private static let fileEndings: Set<Bytes> = ["plist", "json", "txt", "db", "sqlite", "dat"]

  /// Returns the ranges of the network names that follow `ssid`, such as `Home` in `wifi.network.ssid.Home`.
  static func ranges(in text: Bytes) -> [Range<Int>] {
    let lowered = text.lowered
    var found: [Range<Int>] = []
    var next = 0
    while let start = lowered.find("ssid", from: next), start + 5 < text.count {
      next = start + 4
      guard WordBounds.isBetweenWords(start, in: text) || lowered.has("b", at: start - 1) else { continue }
      // An SSID has at most 32 bytes, so a short prefix is enough to decide whether one follows.
      let head = text.slice(from: next + 1).slice(upTo: 64)
      guard isName(head.slice(upTo: head.find("/") ?? head.count), after: text[next]) else { continue }
      let range = next + 1..<(text.find("/", from: next + 1) ?? text.count)
      found.append(range)
      next = range.upperBound
    }
    return found
  }

  /// Returns whether the keys directly under `key` are network names, as they are under `knownNetworks`.
  static func areListed(under key: String) -> Bool {
    let name = Lexicon.split(key)
    return name.ends(with: .ssids) || name.ends(with: .networks) && name.has(.wifi)
  }

  private static func isName(_ rest: Bytes, after separator: UInt8) -> Bool {
    guard !rest.isEmpty, !fileEndings.contains(rest) else { return false }
    // In identifiers such as `ssid_list` and `SSID_STR`, the text after `ssid` is not a network name.
    let isInOneCase = !rest.contains(where: \.isUpper) || !rest.contains(where: \.isLower)
    let isIdentifier = isInOneCase && rest.allSatisfy { $0.isLetter || $0.is("_") || $0.is(".") }
    return ".:=/".utf8.contains(separator) || "_- ".utf8.contains(separator) && !isIdentifier
  }
}
