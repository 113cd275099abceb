import ResidueFormats

/// Tries what could be a key in a value against several Realms, up to a limit for the whole search.
final class RealmKeyTrials {
  private static let candidateLimit: Int = 4_000_000
  /// Data up to this size is tried at every offset; in more, only whole values and words are.
  private static let slidingLimit: Int = 16 << 10
  private static let size: Int = RealmCipher.keySize

  private let ciphers: [RealmCipher]
  private let sieve: RealmKeySieve
  /// The keys that were found, by the Realm's position.
  private(set) var keys: [Int: Bytes] = [:]
  private(set) var tried: Int = 0
  private(set) var wasCutShort: Bool = false

  init(_ ciphers: [RealmCipher]) {
    self.ciphers = ciphers
    sieve = RealmKeySieve(ciphers)
  }

  var isDone: Bool { keys.count == ciphers.count }

  /// Less likely kinds of candidate stop once this many hundredths of the limit are used, which leaves some for others.
  func hasAllowance(forShare percent: Int) -> Bool {
    let isLeft = tried < Self.candidateLimit / 100 * percent
    wasCutShort = wasCutShort || !isLeft
    return isLeft
  }

  func attempt(_ key: Bytes) {
    guard key.count == Self.size, !isDone, hasAllowance(forShare: 100) else { return }
    tried += 1
    for position in sieve.positions(passing: key)
    where keys[position] == nil && ciphers[position].accepts(key: key) {
      keys[position] = key.detached
    }
  }

  func attempt(keysIn bytes: Bytes) {
    guard !isDone, hasAllowance(forShare: 100) else { return }
    attempt(rawIn: bytes)
    attempt(encodedIn: bytes)
    attempt(fromTextIn: bytes)
  }

  private func attempt(rawIn bytes: Bytes) {
    let size = Self.size
    guard bytes.count > size else { return attempt(bytes) }
    // In text, a key is a word.
    let isText = PlainText.isText(bytes.slice(upTo: 512)) && bytes.contains(where: \.isSpace)
    if !isText, bytes.count <= Self.slidingLimit, hasAllowance(forShare: 50) {
      for start in 0...bytes.count - size { attempt(bytes.slice(start..<start + size)) }
    } else if bytes.slice(upTo: 512).find(byte: 0) == nil {
      for word in bytes.split(whereSeparator: { $0.isSpace || "\"'`=:,<>".utf8.contains($0) }) {
        attempt(bytes.slice(word.indices))
      }
    }
  }

  /// Hermes stores its strings end to end, so a key's hex or base64 has neighbours run into it.
  private func attempt(encodedIn bytes: Bytes) {
    let size = Self.size
    for run in bytes.split(whereSeparator: { !$0.isHexDigit }) where (size * 2...size * 3).contains(run.count)
    {
      for start in run.startIndex...run.endIndex - size * 2 {
        attempt(Hex.decode(bytes.slice(start..<start + size * 2)) ?? Bytes())
      }
    }
    var next = 86
    while let padding = bytes.find("==", from: next) {
      next = padding + 2
      attempt(Base64.decode(bytes.slice(padding - 86..<padding)))
    }
  }

  /// A short text that the app stretches to 64 bytes, or the key's bytes written as decimals.
  private func attempt(fromTextIn bytes: Bytes) {
    let size = Self.size
    if (size * 2 - 1...size * 6).contains(bytes.count) {
      let numbers = bytes.split { !$0.isDigit && !$0.is("-") }.compactMap { Int(Bytes($0).string) }
      attempt(Bytes(numbers.map { UInt8(truncatingIfNeeded: $0) }))
    }
    var start = 0
    while start < bytes.count, hasAllowance(forShare: 75) {
      let text = bytes.slice(from: start).untilNul
      start += text.count + 1
      guard (4..<size).contains(text.count), text.allSatisfy({ (0x20..<0x7F).contains($0) }) else { continue }
      for filler in ["\0", " ", "0", text] as [Bytes] {
        attempt(
          Bytes(joining: [text] + Array(repeating: filler, count: size / filler.count)).slice(upTo: size))
      }
    }
  }
}
