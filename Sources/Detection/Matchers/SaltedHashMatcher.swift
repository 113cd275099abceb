import ResidueFormats
import ResidueModel

/// Finds a canary as a hash, an HMAC or PBKDF2 whose salt and rounds lie beside it.
struct SaltedHashMatcher: GroupMatcher {
  private static let mostOfEach: Int = 8
  private static let roundCounts: ClosedRange<Int> = 1...2_000_000
  /// What one round takes from the file's budget, in bytes.
  private static let costOfRound: Int = 8

  let cue: NameMeaning.Cues = .salt
  let canaries: CanaryMatcher
  let names: NameCache
  let locator: Locator
  let budget: Budget

  static func cues(in words: [String]) -> NameMeaning.Cues {
    words.contains { [$0].ends(with: .salt) } ? .salt : []
  }

  func matches(among members: [Value.Member], _ context: Context) -> [Match] {
    guard !canaries.set.canaries.isEmpty else { return [] }
    func isSalt(_ member: Value.Member) -> Bool { names.entry(for: member.key).meaning.cues.contains(.salt) }
    let salts = members.filter(isSalt).prefix(Self.mostOfEach).compactMap(\.value.scalarText).flatMap(
      Self.readings)
    let rounds = members.filter { Lexicon.split($0.key).has(.rounds) }
      .prefix(2)
      .compactMap { $0.value.number.flatMap { Int(exactly: $0) } }.filter(Self.roundCounts.contains)
    let digests = members.lazy.compactMap { member in
      member.value.bytes.flatMap { stored in
        stored.count > 128
          ? nil : Self.readings(stored).last { [16, 20, 32, 64].contains($0.count) && !$0.isTextKey }
      }.map { (key: member.key, bytes: $0) }
    }.filter { !salts.contains($0.bytes) }.prefix(Self.mostOfEach)
    return Array(digests).flatMap { digest in
      // PBKDF2 is slow, so it is tried only under a name that fits.
      let name = Lexicon.split(digest.key)
      let rounds = name.has(.derived) && !name.has(.wrapped) ? rounds : []
      return canaries.set.canaries.indices.flatMap { index -> [Match] in
        let value = Bytes(utf8: canaries.set.canaries[index].value)
        guard
          let form = salts.lazy.compactMap({ form(of: digest.bytes, from: value, salt: $0, rounds: rounds) })
            .first
        else { return [] }
        var find = canaries.find(of: index)
        (find.steps, find.form) = ([.key(digest.key.string)], (digest.bytes, ["salted", form]))
        return locator.matches(find, context)
      }
    }
  }

  /// As it is stored, and decoded.
  private static func readings(_ stored: Bytes) -> [Bytes] {
    [stored, Hex.decode(stored) ?? (stored.allSatisfy(\.isBase64) ? Base64.decode(stored) : nil)].compactMap(
      \.self)
  }

  private func form(of digest: Bytes, from value: Bytes, salt: Bytes, rounds: [Int]) -> String? {
    for hash in [HashFunction.sha256, .sha1, .sha512, .md5] where budget.spend(Self.costOfRound * 8) {
      let plain = [Bytes(joining: [salt, value]), Bytes(joining: [value, salt])].lazy.map(hash.hash)
      if plain.contains(digest) || hash.hmac(value, key: salt) == digest
        || hash.hmac(salt, key: value) == digest
      {
        return hash.rawValue
      }
      for count in rounds where hash != .md5 && budget.spend(count * Self.costOfRound) {
        if hash.deriveKey(password: value, salt: salt, iterations: Int32(count), length: digest.count)
          == digest
        {
          return hash.rawValue
        }
      }
    }
    return nil
  }
}
