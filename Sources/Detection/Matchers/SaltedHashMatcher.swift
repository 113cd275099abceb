import ResidueModel

/// Finds a canary stored as a hash, an HMAC or PBKDF2 when a field beside it has `salt` in its name.
///
/// ``NeighbouringSalts`` tries neighbours with other names.
struct SaltedHashMatcher: GroupMatcher {
  private static let mostOfEach: Int = 8

  let requiredHints: NameMeaning.Hints = .salt
  let canaries: CanaryMatcher
  let names: NameCache
  let locator: Locator
  let budget: Budget

  static func hints(in words: [String]) -> NameMeaning.Hints {
    words.contains { [$0].ends(with: .salt) } ? .salt : []
  }

  func matches(among members: [Value.Member], _ context: Context) -> [Match] {
    guard !canaries.set.canaries.isEmpty else { return [] }
    func isSalt(_ member: Value.Member) -> Bool { names.entry(for: member.key).meaning.hints.contains(.salt) }
    let salts = members.filter(isSalt).prefix(Self.mostOfEach).compactMap(\.value.scalarText)
      .flatMap(SaltedDigest.storedAndDecoded)
    let digests = members.compactMap(SaltedDigest.init).filter { !salts.contains($0.bytes) }.prefix(
      Self.mostOfEach)
    return digests.flatMap { digest in
      let rounds = digest.rounds(among: members)
      return canaries.drafts(hashedAs: digest, salts: salts.map { ($0, rounds) }, budget: budget)
        .flatMap { locator.makeMatches($0, context) }
    }
  }
}

extension CanaryMatcher {
  /// Returns a draft match for each canary that produces `digest` with one of `salts`.
  func drafts(hashedAs digest: SaltedDigest, salts: [(bytes: Bytes, rounds: [Int])], budget: Budget)
    -> [Locator.Draft]
  {
    set.canaries.indices.compactMap { index in
      let value = Bytes(utf8: set.canaries[index].value)
      for salt in salts {
        guard let hash = digest.function(of: value, salt: salt.bytes, rounds: salt.rounds, budget: budget)
        else {
          continue
        }
        var draft = draft(for: index)
        draft.steps = [.key(digest.key.string)]
        draft.form = (digest.bytes, ["salted", hash.rawValue])
        return draft
      }
      return nil
    }
  }
}
