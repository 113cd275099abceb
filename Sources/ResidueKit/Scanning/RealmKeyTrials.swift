import ResidueFormats

/// Tries what could be a key in a value against one Realm, up to a limit for the whole search.
final class RealmKeyTrials {
  private static let candidateLimit: Int = 4_000_000
  /// Data up to this size is tried at every offset; in more, only whole values and words are.
  private static let slidingLimit: Int = 16 << 10

  private let cipher: RealmCipher
  private(set) var tried: Int = 0

  init(_ cipher: RealmCipher) { self.cipher = cipher }

  var isExhausted: Bool { tried >= Self.candidateLimit }

  func accepts(_ key: Bytes) -> Bool {
    guard !isExhausted else { return false }
    tried += 1
    return cipher.accepts(key: key)
  }

  func key(in bytes: Bytes) -> Bytes? { key(rawIn: bytes) ?? key(encodedIn: bytes) ?? key(fromTextIn: bytes) }

  private func key(rawIn bytes: Bytes) -> Bytes? {
    let size = RealmCipher.keySize
    guard bytes.count >= size else { return nil }
    // Trying every offset is for small values, and only while most of the allowance is left.
    if bytes.count == size || (bytes.count <= Self.slidingLimit && tried < Self.candidateLimit / 2) {
      return (0...bytes.count - size).lazy.map { bytes.slice($0..<$0 + size) }.first(where: accepts)
    }
    guard bytes.slice(upTo: 512).find(byte: 0) == nil else { return nil }
    return bytes.split { $0.isSpace || "\"'`=:,<>".utf8.contains($0) }.lazy.filter { $0.count == size }
      .map { bytes.slice($0.startIndex..<$0.endIndex) }.first(where: accepts)
  }

  /// Hermes stores its strings end to end, so a key's hex or base64 has neighbours run into it.
  private func key(encodedIn bytes: Bytes) -> Bytes? {
    let size = RealmCipher.keySize
    for run in bytes.split(whereSeparator: { !$0.isHexDigit })
    where (size * 2...size * 3).contains(run.count) {
      let keys = (run.startIndex...run.endIndex - size * 2).lazy.compactMap {
        Hex.decode(bytes.slice($0..<$0 + size * 2))
      }
      if let key = keys.first(where: accepts) { return key }
    }
    var next = 86
    while let padding = bytes.find("==", from: next) {
      next = padding + 2
      let key = Base64.decode(bytes.slice(padding - 86..<padding))
      if key.count == size, accepts(key) { return key }
    }
    return nil
  }

  /// A short text that the app stretches to 64 bytes, or the key's bytes written as decimals.
  private func key(fromTextIn bytes: Bytes) -> Bytes? {
    let size = RealmCipher.keySize
    if (size * 2 - 1...size * 6).contains(bytes.count) {
      let numbers = bytes.split { !$0.isDigit && !$0.is("-") }.compactMap { Int(Bytes($0).string) }
      let key = Bytes(numbers.map { UInt8(truncatingIfNeeded: $0) })
      if key.count == size, accepts(key) { return key }
    }
    guard tried < Self.candidateLimit * 3 / 4 else { return nil }
    var start = 0
    while start < bytes.count {
      let text = bytes.slice(from: start).untilNul
      start += text.count + 1
      guard (4..<size).contains(text.count), text.allSatisfy({ (0x20..<0x7F).contains($0) }) else { continue }
      let fillers: [Bytes] = ["\0", " ", "0", text]
      let keys = fillers.lazy.map {
        Bytes(joining: [text] + Array(repeating: $0, count: size / $0.count)).slice(upTo: size)
      }
      if let key = keys.first(where: accepts) { return key }
    }
    return nil
  }
}
