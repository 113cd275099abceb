import ResidueEssentials
import ResidueFormats

/// Tries keys on one app's ciphertexts, within a budget, and keeps count so that no proof comes by chance.
final class KeyTrials {
  private typealias Pair = (target: KeyTarget, lock: any CipherLock, cost: Int)

  /// `docs/encryption.md` states these. Time is as the locks estimate it, so that every machine does the same.
  private static let mostProbes: Int = 16
  private static let mostValuesOfGroup: Int = 32
  private static let mostNanoseconds: Int = 20_000_000_000
  /// Each source of keys gets this long, even if those before it have used up the time.
  private static let leastNanosecondsForSource: Int = 2_000_000_000
  /// For this long, a source's unlikely keys are tried on more than the probes.
  private static let wideNanoseconds: Int = 250_000_000
  /// For this long, a source's likely keys are tried on the surplus, and for as long again its unlikely ones.
  private static let surplusNanoseconds: Int = 150_000_000
  private static let slowCost: Int = 1_000_000
  private static let mostThoroughTrials: (ofDigests: Int, ofOthers: Int) = (500, 5_000)
  /// With each trial held to these bits and those of its number, all of a search's chances add up to less than 2⁻²⁰.
  private static let baseBits: Double = 27

  let targets: [KeyTarget]
  let key: TrialKey = .init()
  /// Whether time ran out, which affects every target.
  private(set) var wasCutShort: Bool = false
  private let spareBits: Double
  /// The quick locks that are still shut, by the kind of key. The sample has the first values of each group and size,
  /// and the surplus has the others. The wide ones are the sample without unnamed ids, and the probes are one for each
  /// of the first groups.
  private var quick: [(sample: [Pair], surplus: [Pair], wide: [Pair], probes: [Pair])] = []
  /// The targets that an unlikely key misses once it is tried only on the probes.
  private var unprobed: [KeyTarget] = []
  private var (spent, spentWidely, count): (Int, Int, Int) = (0, 0, 0)
  /// By whether the keys were likely.
  private var spentOnSurplus: [Bool: Int] = [:]
  private var deadline: Int = KeyTrials.mostNanoseconds
  /// Unnamed digests have their own share of the thorough trials, so that they cannot use up that of the others.
  private var thoroughLeft: (ofDigests: Int, ofOthers: Int) = KeyTrials.mostThoroughTrials

  /// The bound is shared among the `searches` of one scan.
  init(_ targets: [KeyTarget], searches: Int) {
    self.targets = targets
    spareBits = Self.baseBits + log2(Double(searches))
    sortLocks()
  }

  var isDone: Bool { targets.allSatisfy(\.isSettled) }
  var hasTime: Bool { spent < deadline }
  /// How much of the budget is used.
  var share: Double { Double(spent) / Double(Self.mostNanoseconds) }
  var hasSlowLocks: Bool {
    targets.contains { !$0.isSettled && $0.locks.contains { $0.cost >= Self.slowCost } }
  }

  func wants(_ kind: KeyKind) -> Bool { !quick[kind.position].sample.isEmpty }

  /// Each of up to four sources of keys has its own share of the bound.
  func beginSource() {
    count = 0
    (spentWidely, spentOnSurplus) = (0, [:])
    deadline = max(deadline, spent + Self.leastNanosecondsForSource)
  }

  /// Leaves this source's unlikely keys to the probes from the start. That counts as a limit only for a likely
  /// ciphertext whose group has no probe.
  func narrowToProbes() {
    (spentWidely, spentOnSurplus[false]) = (Self.wideNanoseconds, Self.surplusNanoseconds)
    let probed = Set(quick.flatMap(\.probes).map(\.target.group))
    unprobed.removeAll { $0.standing == .possible || probed.contains($0.group) }
  }

  /// The first keys of each source are tried widely. Later ones are tried on the sample if they are likely, and otherwise
  /// on the probes. A key that opens any target is tried on all the others.
  func attempt(
    _ bytes: Bytes, as kind: KeyKind, madeFrom secret: Bytes, isLikely: Bool, origin: () -> KeyTarget.Origin
  ) {
    guard wants(kind), kind != .realm || bytes.count == RealmCipher.keySize else { return }
    wasCutShort = wasCutShort || !hasTime
    guard hasTime else { return }
    let isWide = isLikely || spentWidely < Self.wideNanoseconds
    while !isWide, let target = unprobed.popLast() { target.limits.insert(.keys) }
    let locks = quick[kind.position]
    let pairs = isLikely ? locks.sample : isWide ? locks.wide : locks.probes
    guard !pairs.isEmpty else { return }
    let before = spent
    attempt(bytes, on: pairs, isThorough: isLikely && kind == .aes, madeFrom: secret, origin: origin)
    if !isLikely { spentWidely += spent - before }
    let surplus = quick[kind.position].surplus
    guard !surplus.isEmpty, spentOnSurplus[isLikely, default: 0] < Self.surplusNanoseconds else { return }
    let beforeSurplus = spent
    attempt(bytes, on: surplus, isThorough: false, madeFrom: secret, origin: origin)
    spentOnSurplus[isLikely, default: 0] += spent - beforeSurplus
  }

  /// The slow derivations, for passphrases in the order of their likelihood.
  func attempt(slowly passphrases: [(value: Bytes, origin: KeyTarget.Origin)], costing most: Int = .max) {
    var groups: Set<String> = []
    let pairs = targets.flatMap(Self.pairs).filter { pair in
      guard (Self.slowCost...most).contains(pair.cost) else { return false }
      if groups.insert(pair.target.group).inserted { return true }
      pair.target.leaveToItsGroup()
      return false
    }
    var time = 0
    for (rank, passphrase) in passphrases.enumerated() {
      for pair in pairs
      where !pair.target.isSettled && pair.target.opening.map({ $0.secret == passphrase.value }) != false {
        // Five seconds for a ciphertext that is sure to be one, and a quarter of that for a look-alike.
        guard rank * pair.cost < (pair.target.standing == .signed ? 4_800_000_000 : 1_200_000_000),
          time < (pair.target.standing == .signed ? Self.mostNanoseconds : 4_800_000_000)
        else {
          pair.target.limits.insert(.keys)
          continue
        }
        time += pair.cost
        attempt(passphrase.value, on: [pair], isThorough: false, madeFrom: passphrase.value) {
          passphrase.origin
        }
      }
    }
  }

  /// A thorough trial checks a sealed box's tag even if its first block decrypts to nothing regular.
  private func attempt(
    _ bytes: Bytes, on pairs: [Pair], isThorough: Bool, madeFrom secret: Bytes, origin: () -> KeyTarget.Origin
  ) {
    count += pairs.count
    key.load(bytes)
    key.requiredBits = spareBits + Double(Int.bitWidth - count.leadingZeroBitCount)
    for pair in pairs {
      if pair.cost < Self.slowCost { spent += pair.cost }
      key.isThorough = isThorough && takeThoroughTrial(for: pair.target)
      if isThorough, !key.isThorough, pair.target.standing != .signed, pair.target.limits.isEmpty {
        pair.target.limits.insert(.keys)
      }
      let plain = pair.lock.open(with: key)
      spent += key.takeCostOfDecrypting()
      guard plain != nil else { continue }
      return spread(
        FileKeys.Key(bytes: bytes.detached, kind: pair.lock.takes), secret: secret.detached, origin: origin(),
        from: pair)
    }
  }

  private func takeThoroughTrial(for target: KeyTarget) -> Bool {
    if target.standing == .possible, target.ciphertext?.mayBeDigest == true {
      thoroughLeft.ofDigests -= 1
      return thoroughLeft.ofDigests >= 0
    }
    thoroughLeft.ofOthers -= 1
    return thoroughLeft.ofOthers >= 0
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
    // Each token in a folder's files looks like a ciphertext and like a key, so a few stand for the rest.
    var counts: (ofGroups: [String: Int], ofSizes: [String: Int]) = ([:], [:])
    var surplus: [KeyTarget] = []
    let sample = targets.filter { !$0.isSettled }.filter { target in
      guard target.value != nil, target.standing != .signed else { return true }
      counts.ofGroups[target.group, default: 0] += 1
      counts.ofSizes[target.sizeClass, default: 0] += 1
      if counts.ofGroups[target.group, default: 0] > Self.mostValuesOfGroup {
        target.leaveToItsGroup()
      } else if counts.ofSizes[target.sizeClass, default: 0] > Self.mostValuesOfGroup {
        // No value of its own group stands for it, so even a digest is worth the note.
        target.limits.insert(.values)
      } else {
        return true
      }
      surplus.append(target)
      return false
    }
    var (groups, probes): (Set<String>, [KeyTarget]) = ([], [])
    unprobed = []
    for target in sample where target.locks.contains(where: { $0.takes != .realm && $0.cost < Self.slowCost })
    {
      if target.standing != .possible, probes.count < Self.mostProbes, groups.insert(target.group).inserted {
        probes.append(target)
      } else {
        unprobed.append(target)
      }
    }
    let wide = sample.filter { $0.standing != .possible || $0.ciphertext?.hasSizeOfID != true }
    quick = KeyKind.allCases.map { kind in
      func pairs(of targets: some Sequence<KeyTarget>) -> [Pair] {
        targets.flatMap(Self.pairs).filter { $0.lock.takes == kind && $0.cost < Self.slowCost }
      }
      return (
        pairs(of: sample), pairs(of: surplus), pairs(of: wide), pairs(of: kind == .realm ? sample : probes)
      )
    }
  }
}

extension KeyKind {
  fileprivate var position: Int { self == .aes ? 0 : self == .realm ? 1 : 2 }
}
