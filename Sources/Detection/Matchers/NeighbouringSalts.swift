import ResidueFormats
import ResidueModel

/// Finds a canary stored as a salted hash when the salt is a nearby value with any name, as in
/// `?u=jo&t=<hash>&s=c19b2d`.
///
/// Apps store many unrelated hashes, and testing one takes about a hundred hash computations. Hashes with the
/// same key, neighbouring keys and server are all made the same way, so only the first 256 of them in a file
/// are tested, and at most 1,024 hashes in all. Skipping the rest is not reported as a gap.
final class NeighbouringSalts {
  private static let mostDigests: (ofName: Int, inFile: Int) = (256, 1024)
  /// How many values on either side of a hash are tried as its salt.
  private static let reach: Int = 6
  private static let saltSizes: ClosedRange<Int> = 2...128
  private static let longestQuery: Int = 2048

  private let names: NameCache
  private let locator: Locator
  private let budget: Budget
  /// The hashes already tested in the current file, grouped by their name, server and neighbours' names.
  private var tried: [Bytes: Set<Bytes>] = [:]
  private var countOfTried: Int = 0
  private var file: Int = 0

  init(names: NameCache, locator: Locator, budget: Budget) {
    self.names = names
    self.locator = locator
    self.budget = budget
  }

  func matches(among group: Position.Group, of canaries: CanaryMatcher, _ context: Context) -> [Match] {
    guard !canaries.set.canaries.isEmpty, group.mayHaveDigest, hasRoom else { return [] }
    return drafts(among: group.members(), of: canaries, skippingNamedSalts: true).flatMap {
      locator.makeMatches($0, context)
    }
  }

  /// Tests the queries of URLs inside other text, such as a log. A URL that is a whole value is parsed into
  /// its parameters instead, which ``matches(among:of:_:)`` examines.
  func matches(inQueriesOf text: Bytes, of canaries: CanaryMatcher, _ context: Context) -> [Match] {
    guard !canaries.set.canaries.isEmpty else { return [] }
    var found: [Match] = []
    var end = 0
    while let mark = text.find(byte: UInt8(ascii: "?"), from: end), hasRoom {
      end = text[mark...].firstIndex { $0 <= 0x20 || "\"'<>),".utf8.contains($0) } ?? text.count
      guard (24...Self.longestQuery).contains(end - mark), case let query = text.slice(mark..<end),
        query.holds("&"),
        let pairs = FormData.parse(query)?.pairs
      else { continue }
      for var draft in drafts(among: pairs, of: canaries, skippingNamedSalts: false) {
        draft.passage = (text, mark + 1..<end)
        found += locator.makeMatches(draft, context)
      }
    }
    return found
  }

  /// Whether the current file is still under its limit of hashes. The counts are reset for each new file.
  private var hasRoom: Bool {
    if file != locator.fileNumber {
      file = locator.fileNumber
      tried = [:]
      countOfTried = 0
    }
    return countOfTried < Self.mostDigests.inFile
  }

  private func drafts(among members: [Value.Member], of canaries: CanaryMatcher, skippingNamedSalts: Bool)
    -> [Locator.Draft]
  {
    members.indices.flatMap { index -> [Locator.Draft] in
      let member = members[index]
      guard member.value.bytes.map(SaltedDigest.hasDigestSize) == true, !member.key.isEmpty, hasRoom else {
        return []
      }
      let near = members.indices.clamped(to: index - Self.reach..<index + Self.reach + 1).filter {
        $0 != index
      }
      .map { members[$0] }
      let kind = Bytes(joining: [member.key, Bytes(utf8: locator.host ?? "")] + near.map(\.key)).detached
      guard tried[kind]?.count ?? 0 < Self.mostDigests.ofName, let digest = SaltedDigest(member) else {
        return []
      }
      let salts = near.filter {
        !skippingNamedSalts || !names.entry(for: $0.key).meaning.hints.contains(.salt)
      }
      .compactMap(\.value.scalarText).filter { Self.saltSizes.contains($0.count) }
      guard !salts.isEmpty, tried[kind, default: []].insert(digest.bytes.detached).inserted
      else { return [] }
      countOfTried += 1
      // PBKDF2 is slow, so it is tried only with the first neighbour that looks like a binary salt.
      let likeliest = salts.first {
        $0.count >= 8 && SaltedDigest.storedAndDecoded($0).last?.isPrintableUTF8 == false
      }
      let rounds = likeliest == nil ? [] : digest.rounds(among: near)
      let trials = salts.flatMap { salt in
        SaltedDigest.storedAndDecoded(salt).map { ($0, salt == likeliest ? rounds : []) }
      }
      let found = canaries.drafts(hashedAs: digest, salts: trials, budget: budget)
      // Forget a hash that matched a canary, so that it is tested and reported again wherever it recurs.
      if !found.isEmpty {
        tried[kind]?.remove(digest.bytes)
        countOfTried -= 1
      }
      return found
    }
  }
}

extension Position.Group {
  fileprivate var mayHaveDigest: Bool {
    switch self {
    case .members(let members):
      members.count > 1 && members.contains { $0.value.bytes.map(SaltedDigest.hasDigestSize) == true }
    case .fields(let fields):
      fields.count > 1
        && fields.indices.contains { fields[$0].value.bytes.map(SaltedDigest.hasDigestSize) == true }
    }
  }
}
