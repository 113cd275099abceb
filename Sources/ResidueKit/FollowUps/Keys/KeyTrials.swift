import ResidueEssentials
import ResidueFormats

/// Tries candidate keys on one app's ciphertexts, within a time budget.
///
/// CBC and ECB have no authentication tag, so a wrong key can give valid padding and plausible text by
/// chance. The more keys have been tried, the less likely by chance a plaintext must be before its key is
/// accepted. Time is estimated from each decryptor's cost and never measured, so that every machine does the
/// same work.
final class KeyTrials {
  private typealias Pair = (target: KeyTarget, decryptor: any Decryptor, cost: Int)

  /// The most probes. A probe is a ciphertext that stands for its ``KeyTarget/group``, and on which even
  /// unlikely keys are always tried.
  private static let mostProbes: Int = 16
  /// The most values of one ``KeyTarget/group`` or ``KeyTarget/sizeClass`` on which every likely key is
  /// tried. These values are the *sample*, and the rest are the *surplus*.
  private static let mostValuesOfGroup: Int = 32
  /// The time budget of the fast trials. Keep `docs/limits.md` in step with these limits.
  private static let mostNanoseconds: Int = 20_000_000_000
  /// The least time for each stage of the search, such as the bundle, even if earlier stages used up the
  /// budget.
  private static let leastNanosecondsPerStage: Int = 2_000_000_000
  /// The time in each stage during which unlikely keys are tried on most of the sample. After that, they are
  /// tried only on the probes.
  private static let wideNanoseconds: Int = 250_000_000
  /// The time in each stage for trying likely keys on the surplus. Unlikely keys get the same time again.
  private static let surplusNanoseconds: Int = 150_000_000
  /// The cost, in nanoseconds, from which a decryptor counts as slow. Slow decryptors get only the likeliest
  /// passphrases.
  private static let slowCost: Int = 1_000_000
  private static let mostThoroughTrials: (ofDigests: Int, ofOthers: Int) = (500, 5_000)
  /// A key is accepted only if a wrong key would give such a plaintext with a chance below 2⁻ⁿ. n is this
  /// number, plus log₂ of the trials so far and log₂ of the number of searches. That keeps the chance of any
  /// false key in a scan below 2⁻²⁰.
  private static let baseBits: Double = 27

  let targets: [KeyTarget]
  let key: TrialKey = .init()
  /// Whether the time budget ran out, which limits the search for every target.
  private(set) var wasCutShort: Bool = false
  private let spareBits: Double
  /// The fast decryptors whose key is still sought, in four sets for each `KeyKind`.
  ///
  /// - `sample`: the first ``mostValuesOfGroup`` values of each group and size class, all whole files, and
  ///   all ciphertexts of a known format.
  /// - `surplus`: the other values.
  /// - `wide`: the sample, without values that are as short as an id and only look random.
  /// - `probes`: one ciphertext from each of up to ``mostProbes`` groups. For Realm keys, the whole sample.
  private var fastDecryptors: [(sample: [Pair], surplus: [Pair], wide: [Pair], probes: [Pair])] = []
  /// The ciphertexts in the sample that are not probes. Unlikely keys are no longer tried on them once a
  /// stage has used up ``wideNanoseconds``.
  private var unprobed: [KeyTarget] = []
  private var spent: Int = 0
  private var spentWidely: Int = 0
  private var count: Int = 0
  /// The time spent on the surplus in this stage, for likely keys (true) and for unlikely keys (false).
  private var spentOnSurplus: [Bool: Int] = [:]
  private var deadline: Int = KeyTrials.mostNanoseconds
  /// The remaining number of thorough trials, which always verify the authentication tag. Values that are
  /// probably digests have their own count, so that they cannot use up the trials of real ciphertexts.
  private var thoroughLeft: (ofDigests: Int, ofOthers: Int) = KeyTrials.mostThoroughTrials

  /// Prepares the trials. The allowed chance of a false key is divided among the scan's `searches`.
  init(_ targets: [KeyTarget], searches: Int) {
    self.targets = targets
    spareBits = Self.baseBits + log2(Double(searches))
    partitionDecryptors()
  }

  var isDone: Bool { targets.allSatisfy(\.isSettled) }
  var hasTime: Bool { spent < deadline }
  /// The fraction of the time budget that has been used.
  var budgetUsed: Double { Double(spent) / Double(Self.mostNanoseconds) }
  var hasSlowDecryptors: Bool {
    targets.contains { !$0.isSettled && $0.decryptors.contains { $0.cost >= Self.slowCost } }
  }

  /// Returns whether any fast decryptor that takes this kind of key is still without one.
  func wants(_ kind: KeyKind) -> Bool { !fastDecryptors[kind.position].sample.isEmpty }

  /// Starts the next stage of the key search, such as trying the values in the app's bundle, and resets the
  /// count of trials. A key needs stronger proof as that count grows. ``baseBits`` is high enough to allow
  /// for four stages that each count from zero.
  func beginStage() {
    count = 0
    spentWidely = 0
    spentOnSurplus = [:]
    deadline = max(deadline, spent + Self.leastNanosecondsPerStage)
  }

  /// Makes this stage try unlikely keys only on the probes. The report notes the skipped keys only for a
  /// ciphertext that is more than `.possible` and whose group has no probe.
  func narrowToProbes() {
    spentWidely = Self.wideNanoseconds
    spentOnSurplus[false] = Self.surplusNanoseconds
    let probed = Set(fastDecryptors.flatMap(\.probes).map(\.target.group))
    unprobed.removeAll { $0.confidence == .possible || probed.contains($0.group) }
  }

  /// Tries a key on the sets of ``fastDecryptors``. A likely key is tried on `sample`. An unlikely key is
  /// tried on `wide` early in a stage, and later only on `probes`. Either is also tried on `surplus` while
  /// there is time for that. A key that opens any ciphertext is then tried on all the others.
  func attempt(
    _ bytes: Bytes, as kind: KeyKind, madeFrom secret: Bytes, isLikely: Bool, origin: () -> KeyTarget.Origin
  ) {
    guard wants(kind), kind != .realm || bytes.count == RealmCipher.keySize else { return }
    wasCutShort = wasCutShort || !hasTime
    guard hasTime else { return }
    let isWide = isLikely || spentWidely < Self.wideNanoseconds
    while !isWide, let target = unprobed.popLast() { target.limits.insert(.keys) }
    let decryptors = fastDecryptors[kind.position]
    let pairs = isLikely ? decryptors.sample : isWide ? decryptors.wide : decryptors.probes
    guard !pairs.isEmpty else { return }
    let before = spent
    tryKey(bytes, on: pairs, isThorough: isLikely && kind == .aes, madeFrom: secret, origin: origin)
    if !isLikely { spentWidely += spent - before }
    let surplus = fastDecryptors[kind.position].surplus
    guard !surplus.isEmpty, spentOnSurplus[isLikely, default: 0] < Self.surplusNanoseconds else { return }
    let beforeSurplus = spent
    tryKey(bytes, on: surplus, isThorough: false, madeFrom: secret, origin: origin)
    spentOnSurplus[isLikely, default: 0] += spent - beforeSurplus
  }

  /// Tries `passphrases`, in order, on slow decryptors such as SQLCipher's. Only one target in each group is
  /// tried, since a group usually shares a key. Skips a decryptor that takes more than `most` nanoseconds for
  /// each passphrase.
  func attemptSlowDecryptors(
    with passphrases: [(value: Bytes, origin: KeyTarget.Origin)], costing most: Int = .max
  ) {
    var groups: Set<String> = []
    let pairs = targets.flatMap(Self.pairs).filter { pair in
      guard (Self.slowCost...most).contains(pair.cost) else { return false }
      if groups.insert(pair.target.group).inserted { return true }
      pair.target.skipInFavourOfGroup()
      return false
    }
    var time = 0
    for (rank, passphrase) in passphrases.enumerated() {
      for pair in pairs
      where !pair.target.isSettled && pair.target.foundKey.map({ $0.secret == passphrase.value }) != false {
        // Allow about five seconds for a ciphertext of a known format, and a quarter of that for any other.
        guard rank * pair.cost < (pair.target.confidence == .knownFormat ? 4_800_000_000 : 1_200_000_000),
          time < (pair.target.confidence == .knownFormat ? Self.mostNanoseconds : 4_800_000_000)
        else {
          pair.target.limits.insert(.keys)
          continue
        }
        time += pair.cost
        tryKey(passphrase.value, on: [pair], isThorough: false, madeFrom: passphrase.value) {
          passphrase.origin
        }
      }
    }
  }

  /// Tries a key on each of `pairs` until one opens. A thorough trial verifies the authentication tag even if
  /// the first block decrypts to random-looking bytes, so it also finds the key of binary content.
  private func tryKey(
    _ bytes: Bytes, on pairs: [Pair], isThorough: Bool, madeFrom secret: Bytes, origin: () -> KeyTarget.Origin
  ) {
    count += pairs.count
    key.load(bytes)
    key.requiredBits = spareBits + Double(Int.bitWidth - count.leadingZeroBitCount)
    for pair in pairs {
      if pair.cost < Self.slowCost { spent += pair.cost }
      key.alwaysChecksTag = isThorough && takeThoroughTrial(for: pair.target)
      if isThorough, !key.alwaysChecksTag, pair.target.confidence != .knownFormat, pair.target.limits.isEmpty
      {
        pair.target.limits.insert(.keys)
      }
      let plain = pair.decryptor.decrypt(with: key)
      spent += key.takeCostOfDecrypting()
      guard plain != nil else { continue }
      return tryOnAllTargets(
        FileKeys.Key(bytes: bytes.detached, kind: pair.decryptor.keyKind), secret: secret.detached,
        origin: origin(),
        from: pair)
    }
  }

  private func takeThoroughTrial(for target: KeyTarget) -> Bool {
    if target.confidence == .possible, target.ciphertext?.mayBeDigest == true {
      thoroughLeft.ofDigests -= 1
      return thoroughLeft.ofDigests >= 0
    }
    thoroughLeft.ofOthers -= 1
    return thoroughLeft.ofOthers >= 0
  }

  /// Tries a key that opened one target on all the others, since most apps use one key for everything.
  private func tryOnAllTargets(
    _ found: FileKeys.Key, secret: Bytes, origin: KeyTarget.Origin, from first: Pair
  ) {
    key.alwaysChecksTag = true
    key.requiredBits = spareBits
    for target in targets where !target.isSettled {
      let decryptor =
        target === first.target
        ? first.decryptor
        : target.decryptors.first { $0.keyKind == found.kind && $0.decrypt(with: key) != nil }
      if let decryptor {
        target.foundKey = KeyTarget.FoundKey(key: found, secret: secret, origin: origin, decryptor: decryptor)
      }
    }
    partitionDecryptors()
  }

  private static func pairs(of target: KeyTarget) -> [Pair] {
    target.decryptors.map { (target, $0, $0.cost) }
  }

  /// Divides the targets that still need a key into the sets of ``fastDecryptors``.
  private func partitionDecryptors() {
    // A random token looks like both a ciphertext and a key, so 1,000 tokens would need a million trials.
    // Taking only a sample of them as ciphertexts avoids that.
    var counts: (ofGroups: [String: Int], ofSizes: [String: Int]) = ([:], [:])
    var surplus: [KeyTarget] = []
    let sample = targets.filter { !$0.isSettled }.filter { target in
      guard target.value != nil, target.confidence != .knownFormat else { return true }
      counts.ofGroups[target.group, default: 0] += 1
      counts.ofSizes[target.sizeClass, default: 0] += 1
      if counts.ofGroups[target.group, default: 0] > Self.mostValuesOfGroup {
        target.skipInFavourOfGroup()
      } else if counts.ofSizes[target.sizeClass, default: 0] > Self.mostValuesOfGroup {
        // The limit on its size class may leave this value's whole group out of the sample, so report that
        // even for a digest.
        target.limits.insert(.values)
      } else {
        return true
      }
      surplus.append(target)
      return false
    }
    var groups: Set<String> = []
    var probes: [KeyTarget] = []
    unprobed = []
    for target in sample
    where target.decryptors.contains(where: { $0.keyKind != .realm && $0.cost < Self.slowCost }) {
      if target.confidence != .possible, probes.count < Self.mostProbes, groups.insert(target.group).inserted
      {
        probes.append(target)
      } else {
        unprobed.append(target)
      }
    }
    let wide = sample.filter { $0.confidence != .possible || $0.ciphertext?.hasSizeOfID != true }
    fastDecryptors = KeyKind.allCases.map { kind in
      func pairs(of targets: some Sequence<KeyTarget>) -> [Pair] {
        targets.flatMap(Self.pairs).filter { $0.decryptor.keyKind == kind && $0.cost < Self.slowCost }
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
