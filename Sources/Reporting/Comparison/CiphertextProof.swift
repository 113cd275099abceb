import ResidueModel

/// Decides whether the ciphertext that held a finding may still be there. A scan that cannot find a key shows nothing
/// about the content, so such a finding is fixed only if the ciphertext is gone or its key is in the Keychain.
struct CiphertextProof {
  private typealias Spot = PlaceIndex.Spot

  private static let ciphers: Set<String> = [
    "aes", "aes-cfb", "aes-gcm", "chacha20-poly1305", "openssl", "rncryptor",
  ]
  private static let keyRules: Set<RuleID> = [
    .exposedKey, .weakKey, .exposedDatabaseKey, .exposedRealmKey, .weakRealmKey,
  ]

  private let after: PlaceIndex
  /// Nil for a report that does not record its ciphertexts.
  private let old: [Spot: [CiphertextPlaces]]?
  private let new: [Spot: [CiphertextPlaces]]?
  /// The files in which the old scan opened something, and the Realms that it read with no key.
  private let openedFiles: Set<Spot>
  private let plainRealms: Set<Spot>
  /// The apps that have an unopened ciphertext in a file that had none before.
  private let withNewCiphertext: Set<PlaceIndex.Container>

  init(before: PlaceIndex, after: PlaceIndex) {
    func ciphertexts(in side: PlaceIndex) -> [Spot: [CiphertextPlaces]]? {
      side.report.coverage.ciphertexts.map { Dictionary(grouping: $0) { side.place($0.path, in: $0.app) } }
    }
    self.after = after
    old = ciphertexts(in: before)
    new = ciphertexts(in: after)
    let known = old
    withNewCiphertext = Set(
      (new ?? [:]).filter { known?[$0] == nil && $1.contains { !$0.opened && !$0.mayBeDigests } }.map(
        \.key.container))
    openedFiles = Set(
      before.report.findings.filter { Self.keyRules.contains($0.ruleID) }.flatMap(before.files))
    plainRealms = Set(before.report.findings.filter { $0.ruleID == .unencryptedRealm }.flatMap(before.files))
  }

  /// Why the finding's absence from one of its files proves nothing, if that is so.
  func doubt(about finding: Finding, at file: PlaceIndex.Spot) -> String? {
    let isAboutKey = Self.keyRules.contains(finding.ruleID)
    let mayBeInValue =
      finding.ruleID == .exposedKey || finding.ruleID == .weakKey
      || finding.occurrences.contains { !Self.ciphers.isDisjoint(with: $0.trail) }
    // The content of a SQLCipher database or a Realm has no cipher in its trail, and a Realm's key may have been given.
    let mayBeInStore = openedFiles.contains(file) || finding.lies(in: .realm) && !plainRealms.contains(file)
    guard mayBeInValue || mayBeInStore else { return nil }
    let artifacts = after.artifacts[file] ?? []
    if mayBeInValue, new == nil, artifacts.isEmpty || artifacts.contains(where: { $0.keyIn == nil }) {
      return "It was inside ciphertext, and the new report does not record whether that is still there."
    }
    if new?[file] == nil, withNewCiphertext.contains(file.container),
      !artifacts.contains(where: { $0.keyIn != nil })
    {
      return
        "Its ciphertext may have moved: the app has a new one, whose key the scan did not find in the Keychain."
    }
    // A ciphertext that the new scan opened has been searched, so it casts doubt only on a finding about its key.
    let left = (new?[file] ?? []).filter { isAboutKey || !$0.opened }
    let isLeft =
      artifacts.contains { $0.status == .encrypted && $0.keyIn == nil && new == nil }
      || (mayBeInValue
        ? mayHold(left, whatWasOpenedIn: file)
        : left.contains { $0.places.contains(CiphertextPlaces.wholeFile) })
    return isLeft ? "Ciphertext is still there, and the new scan did not find its key in the Keychain." : nil
  }

  /// Random values that the old scan could not open either did not hold the finding, and neither does a new digest.
  /// Any other may be the old ciphertext under another name.
  private func mayHold(_ entries: [CiphertextPlaces], whatWasOpenedIn file: Spot) -> Bool {
    let opened = (old?[file] ?? []).filter(\.opened)
    guard !opened.isEmpty else { return !entries.isEmpty }
    let openedPlaces = Set(opened.flatMap(\.places) + [CiphertextPlaces.unlisted])
    let knownPlaces = Set((old?[file] ?? []).flatMap(\.places))
    return entries.contains { entry in
      !openedPlaces.isDisjoint(with: entry.places)
        || !knownPlaces.isSuperset(of: entry.places)
          && (!entry.mayBeDigests || opened.contains(where: \.mayBeDigests))
    }
  }
}
