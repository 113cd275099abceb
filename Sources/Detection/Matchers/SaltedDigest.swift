import ResidueFormats
import ResidueModel

/// A stored value that may be a salted hash. It can check whether a given value and salt produce it.
///
/// For example, a stored `md5(password + salt)` is recognised. The salt may come first or last, with or
/// without a colon, and HMAC and PBKDF2 are also tried.
struct SaltedDigest {
  private static let sizes: [Int] = [16, 20, 32, 64]
  private static let separators: [Bytes] = ["", ":"]
  private static let roundCounts: ClosedRange<Int> = 1...2_000_000
  /// How much one hash round takes from the file's ``Budget``, which is counted in bytes.
  private static let costOfRound: Int = 8

  let key: Bytes
  let bytes: Bytes

  /// Returns nil unless the value has the size of an MD5 or SHA hash, as raw bytes, hex or base64.
  init?(_ member: Value.Member) {
    guard let stored = member.value.bytes, Self.hasDigestSize(stored),
      let bytes = Self.storedAndDecoded(stored).last(where: {
        Self.sizes.contains($0.count) && !$0.isPrintableUTF8
      })
    else { return nil }
    self.key = member.key
    self.bytes = bytes
  }

  /// Returns whether `stored` could be a hash. This check allocates nothing, and rules out most values.
  static func hasDigestSize(_ stored: Bytes) -> Bool {
    switch stored.count {
    case 16, 20: !stored.isPrintableUTF8
    case 32, 64: !stored.isPrintableUTF8 || stored.allSatisfy(\.isHexDigit)
    case 40, 128: stored.allSatisfy(\.isHexDigit)
    case 24, 28, 44, 88: stored.hasSuffix("=")
    // In unpadded base64, the unused bits of the last character are zero, which limits it to these letters.
    case 22, 86: "AQgw".utf8.contains(stored[stored.count - 1]) && isBase64(stored)
    case 27, 43: "AEIMQUYcgkosw048".utf8.contains(stored[stored.count - 1]) && isBase64(stored)
    default: false
    }
  }

  /// Returns `stored`, followed by its decoded bytes if it is hex or base64.
  static func storedAndDecoded(_ stored: Bytes) -> [Bytes] {
    [stored, Hex.decode(stored) ?? (isBase64(stored) ? Base64.decode(stored) : nil)].compactMap(\.self)
  }

  /// Returns the PBKDF2 iteration counts among `members`. PBKDF2 is slow, so the result is empty unless the
  /// digest's field has a name such as `hash` or `derivedKey`.
  func rounds(among members: [Value.Member]) -> [Int] {
    guard case let name = Lexicon.split(key), name.has(.derived), !name.has(.wrapped) else { return [] }
    return members.filter { Lexicon.split($0.key).has(.rounds) }.prefix(2)
      .compactMap { $0.value.number.flatMap { Int(exactly: $0) } }.filter(Self.roundCounts.contains)
  }

  /// Returns the hash function that produces this digest from `value` and `salt`, as a plain hash, an HMAC or
  /// PBKDF2. Returns nil if none does, or if the budget is spent.
  func function(of value: Bytes, salt: Bytes, rounds: [Int], budget: Budget) -> HashFunction? {
    let plain: HashFunction =
      bytes.count == 16 ? .md5 : bytes.count == 20 ? .sha1 : bytes.count == 32 ? .sha256 : .sha512
    guard budget.spend(Self.costOfRound * 8) else { return nil }
    let isJoined = Self.separators.contains {
      plain.hash(Bytes(joining: [salt, $0, value])) == bytes
        || plain.hash(Bytes(joining: [value, $0, salt])) == bytes
    }
    if isJoined || plain.hmac(value, key: salt) == bytes || plain.hmac(salt, key: value) == bytes {
      return plain
    }
    return [HashFunction.sha256, .sha1, .sha512].first { hash in
      rounds.contains {
        budget.spend($0 * Self.costOfRound)
          && hash.deriveKey(password: value, salt: salt, iterations: Int32($0), length: bytes.count) == bytes
      }
    }
  }

  private static func isBase64(_ text: Bytes) -> Bool {
    text.allSatisfy { $0.isBase64 || $0.is("-") || $0.is("_") }
  }
}
