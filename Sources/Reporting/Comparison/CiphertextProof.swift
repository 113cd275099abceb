import ResidueModel

/// Decides whether the ciphertext that held a finding may still be on disk.
///
/// An encryption key that the new scan does not find may only be better hidden. So a finding inside
/// ciphertext, or about its key, is fixed only if the ciphertext is gone or its key is now in the Keychain.
struct CiphertextProof {
  private typealias LocationKey = DiffSide.LocationKey

  private static let ciphers: Set<String> = [
    "aes", "aes-cfb", "aes-gcm", "chacha20-poly1305", "openssl", "rncryptor",
  ]
  private static let keyRules: Set<RuleID> = [
    .exposedKey, .weakKey, .exposedDatabaseKey, .exposedRealmKey, .weakRealmKey,
  ]

  private let after: DiffSide
  /// The ciphertexts of the old report and of the new one, by file. Nil for a report that does not record
  /// them.
  private let old: [LocationKey: [CiphertextLocations]]?
  private let new: [LocationKey: [CiphertextLocations]]?
  /// The files in which the old scan found a key that decrypts something.
  private let openedFiles: Set<LocationKey>
  /// The Realm files that the old scan found to be unencrypted.
  private let plainRealms: Set<LocationKey>
  /// The apps with undecrypted ciphertext in a file that had no ciphertext in the old scan.
  private let withNewCiphertext: Set<DiffSide.ContainerID>

  init(before: DiffSide, after: DiffSide) {
    func ciphertexts(in side: DiffSide) -> [LocationKey: [CiphertextLocations]]? {
      side.report.coverage.ciphertexts.map {
        Dictionary(grouping: $0) { side.locationKey($0.path, in: $0.app) }
      }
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

  /// Explains why a finding's absence from `file` does not prove a fix. Returns nil if ciphertext raises no
  /// doubt.
  func doubt(about finding: Finding, at file: DiffSide.LocationKey) -> String? {
    let isAboutKey = Self.keyRules.contains(finding.ruleID)
    let mayBeInValue =
      finding.ruleID == .exposedKey || finding.ruleID == .weakKey
      || finding.occurrences.contains { !Self.ciphers.isDisjoint(with: $0.trail) }
    // A value inside a SQLCipher database or an encrypted Realm has no cipher among its encodings. A Realm
    // may also have been opened with a key that the user supplied, which leaves no finding about the key.
    let mayBeInStore =
      openedFiles.contains(file) || finding.isStored(in: .realm) && !plainRealms.contains(file)
    guard mayBeInValue || mayBeInStore else { return nil }
    let artifacts = after.artifacts[file] ?? []
    if mayBeInValue, new == nil, artifacts.isEmpty || artifacts.contains(where: { $0.keyIn == nil }) {
      return "It was inside ciphertext, and the new report does not record whether that is still there."
    }
    if new?[file] == nil, withNewCiphertext.contains(file.container),
      !artifacts.contains(where: { $0.keyIn != nil })
    {
      return
        "The encrypted data may have moved: the app has new ciphertext, whose key the scan did not find in the Keychain."
    }
    // Ciphertext that the new scan decrypted has been searched, so it matters only for a finding about its
    // key.
    let remaining = (new?[file] ?? []).filter { isAboutKey || !$0.opened }
    let remains =
      artifacts.contains { $0.status == .encrypted && $0.keyIn == nil && new == nil }
      || (mayBeInValue
        ? mayHold(remaining, whatWasOpenedIn: file)
        : remaining.contains { $0.places.contains(CiphertextLocations.wholeFile) })
    return remains ? "Ciphertext is still there, and the new scan did not find its key in the Keychain." : nil
  }

  /// Returns whether any of `entries` may be the ciphertext that the old scan decrypted in `file`, perhaps at
  /// a new location. Ciphertext that the old scan could not decrypt either does not count. Nor does a new
  /// value that may be a hash, unless the decrypted one looked like a hash too.
  private func mayHold(_ entries: [CiphertextLocations], whatWasOpenedIn file: LocationKey) -> Bool {
    let opened = (old?[file] ?? []).filter(\.opened)
    guard !opened.isEmpty else { return !entries.isEmpty }
    let openedLocations = Set(opened.flatMap(\.places) + [CiphertextLocations.unlisted])
    let knownLocations = Set((old?[file] ?? []).flatMap(\.places))
    return entries.contains { entry in
      !openedLocations.isDisjoint(with: entry.places)
        || !knownLocations.isSuperset(of: entry.places)
          && (!entry.mayBeDigests || opened.contains(where: \.mayBeDigests))
    }
  }
}
