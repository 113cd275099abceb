import ResidueEssentials
import ResidueFormats

/// Tries keys on one app's ciphertexts, within a budget, and keeps count so that no proof comes by chance.
final class KeyTrials {
  private typealias Pair = (target: KeyTarget, lock: any CipherLock, cost: Int)

  /// `docs/encryption.md` states these. Time is as the locks estimate it, so that every machine does the same.
  private static let mostProbes: Int = 16
  private static let mostValuesOfGroup: Int = 32
  private static let mostNanoseconds: Int = 20_000_000_000
  private static let slowCost: Int = 1_000_000
  private static let mostThoroughTrials: Int = 5_000
  /// With each trial held to these bits and those of its number, all of a search's chances add up to less than 2⁻²⁰.
  private static let baseBits: Double = 27

  let targets: [KeyTarget]
  let key: TrialKey = .init()
  private(set) var wasCutShort: Bool = false
  private let spareBits: Double
  /// The quick locks that are still shut, by the kind of key. The probes are one for each of the first groups.
  private var quick: [(forLikelyKeys: [Pair], probes: [Pair])] = []
  private var (spent, count, thorough): (Int, Int, Int) = (0, 0, 0)

  /// The bound is shared among the `searches` of one scan.
  init(_ targets: [KeyTarget], searches: Int) {
    self.targets = targets
    spareBits = Self.baseBits + log2(Double(searches))
    sortLocks()
  }

  var isDone: Bool { targets.allSatisfy(\.isSettled) }
  var hasTime: Bool { spent < Self.mostNanoseconds }
  /// How much of the budget is used.
  var share: Double { Double(spent) / Double(Self.mostNanoseconds) }
  var hasSlowLocks: Bool {
    targets.contains { !$0.isSettled && $0.locks.contains { $0.cost >= Self.slowCost } }
  }
  /// Whether some likely ciphertexts get only the likely keys.
  var hasMoreGroupsThanProbes: Bool {
    Set(targets.filter { !$0.isSettled && $0.standing != .possible }.map(\.group)).count > Self.mostProbes
  }

  func wants(_ kind: KeyKind) -> Bool { !quick[kind.position].forLikelyKeys.isEmpty }

  /// Each of up to four sources of keys has its own share of the bound.
  func beginSource() { count = 0 }

  /// An unlikely key is tried on the probes, and on the rest only once it has opened one.
  func attempt(
    _ bytes: Bytes, as kind: KeyKind, madeFrom secret: Bytes, isLikely: Bool, origin: () -> KeyTarget.Origin
  ) {
    let pairs = isLikely ? quick[kind.position].forLikelyKeys : quick[kind.position].probes
    guard !pairs.isEmpty, kind != .realm || bytes.count == RealmCipher.keySize else { return }
    wasCutShort = wasCutShort || !hasTime
    guard hasTime else { return }
    key.isThorough = isLikely && kind == .aes && thorough < Self.mostThoroughTrials
    if key.isThorough { thorough += pairs.count }
    attempt(bytes, on: pairs, madeFrom: secret, origin: origin)
  }

  /// The slow derivations, for passphrases in the order of their likelihood.
  func attempt(slowly passphrases: [(value: Bytes, origin: KeyTarget.Origin)], costing most: Int = .max) {
    var groups: Set<String> = []
    let pairs = targets.flatMap(Self.pairs).filter {
      (Self.slowCost...most).contains($0.cost) && groups.insert($0.target.group).inserted
    }
    var time = 0
    for (rank, passphrase) in passphrases.enumerated() {
      for pair in pairs
      where !pair.target.isSettled && pair.target.opening.map({ $0.secret == passphrase.value }) != false {
        // Five seconds for a ciphertext that is sure to be one, and a quarter of that for a look-alike.
        guard rank * pair.cost < (pair.target.standing == .signed ? 4_800_000_000 : 1_200_000_000),
          time < (pair.target.standing == .signed ? Self.mostNanoseconds : 4_800_000_000)
        else {
          wasCutShort = wasCutShort || pair.target.standing == .signed
          continue
        }
        time += pair.cost
        attempt(passphrase.value, on: [pair], madeFrom: passphrase.value) { passphrase.origin }
      }
    }
  }

  private func attempt(
    _ bytes: Bytes, on pairs: [Pair], madeFrom secret: Bytes, origin: () -> KeyTarget.Origin
  ) {
    count += pairs.count
    key.load(bytes)
    key.requiredBits = spareBits + Double(Int.bitWidth - count.leadingZeroBitCount)
    for pair in pairs {
      if pair.cost < Self.slowCost { spent += pair.cost }

      guard pair.lock.open(with: key) != nil else { continue }
      return spread(
        FileKeys.Key(bytes: bytes.detached, kind: pair.lock.takes), secret: secret.detached, origin: origin(),
        from: pair)
    }
  }

  /// An app mostly has one key for all that it encrypts.
  private func spread(_ found: FileKeys.Key, secret: Bytes, origin: KeyTarget.Origin, from first: Pair) {
    (key.isThorough, key.requiredBits) = (true, spareBits)
    for target in targets where !target.isSettled {
      let lock =
        target === first.target
        ? first.lock : target.locks.first { $0.takes == found.kind && $0.open(with: key) != nil }
      if let lock {
        target.opening = KeyTarget.Opening(key: found, secret: secret, origin: origin, lock: lock)
      }
    }
    sortLocks()
  }

  private static func pairs(of target: KeyTarget) -> [Pair] { target.locks.map { (target, $0, $0.cost) } }

  private func sortLocks() {
    // Each id in a folder's like files looks like a ciphertext and like a key, so a few stand for the rest.
    var counts: [String: Int] = [:]
    let shut = targets.filter { !$0.isSettled }.filter { target in
      guard target.value != nil, target.standing != .signed else { return true }
      counts[target.group, default: 0] += 1
      return counts[target.group, default: 0] <= Self.mostValuesOfGroup
    }
    var groups: Set<String> = []
    let probes = shut.filter { $0.standing != .possible && groups.insert($0.group).inserted }.prefix(
      Self.mostProbes)
    quick = KeyKind.allCases.map { kind in
      func pairs(of targets: some Sequence<KeyTarget>) -> [Pair] {
        targets.flatMap(Self.pairs).filter { $0.lock.takes == kind && $0.cost < Self.slowCost }
      }
      return (pairs(of: shut), pairs(of: kind == .realm ? shut[...] : probes))
    }
  }
}

extension KeyKind {
  fileprivate var position: Int { self == .aes ? 0 : self == .realm ? 1 : 2 }
}
