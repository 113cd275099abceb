import ResidueDetection
import ResidueEvidence
import ResidueFormats
import ResidueModel

/// What spans files. Each pass takes the matches of one container's files, and drops, lowers or adds some.
struct Passes {
  /// Data protection class None.
  private static let unprotectedClass: Int = 4

  let plan: WorkPlan
  /// The labels of the canaries that the app is meant to store.
  let controls: Set<String>
  let known: KnownValues

  private var detector: Detector { plan.detector }

  /// In the order in which they run.
  private var all: [(inout [FileMatches]) -> Void] {
    [
      dropControls, dropFactsOfDecryptedStores, dropSecondCopiesOfWebBodies, dropOtherAppsRecords,
      applyExceptions, lowerSealedValues, raiseTheUsersOwnRecords, nameCopies,
      dropTheSystemsAddressBook,
      flagSharedFiles, flagUnprotectedFiles, keepSurvivors,
    ]
  }

  func run(on files: inout [FileMatches]) {
    for positions in Dictionary(grouping: files.indices, by: { files[$0].container }).values {
      var container = positions.map { files[$0] }
      for pass in all { pass(&container) }
      for (position, file) in zip(positions, container) { files[position] = file }
    }
  }

  private func dropControls(_ files: inout [FileMatches]) {
    guard !controls.isEmpty else { return }
    drop(in: &files) { _, match in match.canary.map { controls.contains(detector.canaries[$0].label) } == true
    }
  }

  /// A store that was decrypted for the scan looks plain to its carver, and is not.
  private func dropFactsOfDecryptedStores(_ files: inout [FileMatches]) {
    drop(.unencryptedRealm, in: &files) { $0.result?.keys?.keys.contains { $0.kind == .realm } == true }
  }

  /// WebKit keeps each large body under two names. The one beside its record has the URL to report.
  private func dropSecondCopiesOfWebBodies(_ files: inout [FileMatches]) {
    let cached = Set(files.filter { $0.carver == StoreKind.webCache.id }.flatMap(\.matches).map(\.value))
    guard !cached.isEmpty else { return }
    drop(in: &files) { cached.contains($1.value) && StoreKind.isSecondCopyOfWebBody($0.path) }
  }

  /// The system's stores hold every app's data. A canary or a Keychain secret ties it to the selected one, and so
  /// does a record that names it.
  private func dropOtherAppsRecords(_ files: inout [FileMatches]) {
    guard !plan.selection.includes(files[0].container) else { return }
    let copies = detector.index(of: .copiedSecret)
    drop(in: &files) { $1.canary == nil && $1.rule != copies && !plan.selection.includes(app: $1.owner) }
  }

  private func applyExceptions(_ files: inout [FileMatches]) {
    for (index, matches) in detector.applyingExceptions(toApp: files.map(\.matches)).enumerated() {
      files[index].matches = matches
    }
  }

  /// Under a name such as `token`, ciphertext looks like the secret that it protects.
  private func lowerSealedValues(_ files: inout [FileMatches]) {
    guard let lookalike = detector.index(of: .falseAlarm) else { return }
    for index in files.indices {
      guard let sealed = files[index].result?.sealedValues, !sealed.isEmpty else { continue }
      files[index].matches = files[index].matches.map { match in
        guard match.canary == nil, sealed.contains(Hex.decode(match.value) ?? Base64.decode(match.value))
        else { return match }
        return match.with {
          ($0.loweredRule, $0.rule, $0.detail) = (
            match.rule, lookalike, "It is ciphertext, and its key is in the Keychain"
          )
        }
      }
    }
  }

  /// A record that might be anyone's is the user's if it has the id or the address that the preferences have.
  private func raiseTheUsersOwnRecords(_ files: inout [FileMatches]) {
    let rules = [RuleID.userID, .email].compactMap(detector.index)
    let settings = files.lazy.filter { $0.carver == StoreKind.preferences.id }.flatMap(\.matches)
    let own = Set(settings.filter { rules.contains($0.rule) }.map(\.value))
    guard !own.isEmpty else { return }
    for index in files.indices {
      files[index].matches = files[index].matches.map { match in
        // What the user posted in public stays public.
        guard match.owners?.contains(where: own.contains) == true, !detector.rules[match.rule].has(.isProse)
        else { return match }
        return match.with { ($0.ceiling, $0.detail) = (nil, "beside the user's own id") }
      }
    }
  }

  /// A copy is of one of the app's Keychain secrets, or of a value from another source.
  private func nameCopies(_ files: inout [FileMatches]) {
    let holder = files[0].container.map { plan.evidence.containers[$0] }
    // A nameless container may be any app's.
    let isAnyApps = holder?.isIdentified != true || holder?.kind == .group && holder?.owner == nil
    for index in files.indices {
      let (matches, isShipped) = (
        files[index].matches, files[index].result.map { plan.isInBundle($0.file) } == true
      )
      let named = known.entries.isEmpty || isShipped ? [] : known.naming(copiesIn: matches, by: detector)
      files[index].matches =
        plan.keychain.review(matches, of: isAnyApps ? nil : holder?.owner ?? holder?.id, by: detector) + named
    }
  }

  /// The phone's own address book is no copy of one.
  private func dropTheSystemsAddressBook(_ files: inout [FileMatches]) {
    drop(.contacts, in: &files) { $0.container == nil && $0.path.contains("Library/AddressBook/") }
  }

  private func keepSurvivors(_ files: inout [FileMatches]) {
    if known.isLogout { drop(in: &files) { !known.survives($1, by: detector) } }
  }

  private func flagSharedFiles(_ files: inout [FileMatches]) {
    guard let container = files[0].container, plan.evidence.containers[container].sharesFiles else { return }
    flag(.sharedFile, in: &files) {
      $0.path.hasPrefix("Documents/") && $0.matches.contains { $0.severity(by: detector) >= .medium }
    }
  }

  private func flagUnprotectedFiles(_ files: inout [FileMatches]) {
    flag(.unprotectedFile, detail: "protection class None", in: &files) { file in
      file.result?.protectionClass == Self.unprotectedClass
        && file.matches.contains {
          detector.rules[$0.rule].severity > .info
            && detector.rules[$0.rule].traits.isDisjoint(with: [.isColumn, .buildsOnOthers])
        }
    }
  }

  private func drop(in files: inout [FileMatches], where isDropped: (FileMatches, Match) -> Bool) {
    for (index, file) in files.enumerated() {
      files[index].matches = file.matches.filter { !isDropped(file, $0) }
    }
  }

  private func drop(_ id: RuleID, in files: inout [FileMatches], from isAffected: (FileMatches) -> Bool) {
    let rule = detector.index(of: id)
    for index in files.indices where isAffected(files[index]) {
      files[index].matches.removeAll { $0.rule == rule }
    }
  }

  /// Adds a finding about the file as a whole, in the containers of the selected apps.
  private func flag(
    _ id: RuleID, detail: String? = nil, in files: inout [FileMatches], where applies: (FileMatches) -> Bool
  ) {
    guard let container = files[0].container, plan.selection.includes(container),
      let rule = detector.index(of: id)
    else { return }
    for index in files.indices where files[index].result != nil && applies(files[index]) {
      files[index].matches.append(Match(rule: rule) { $0.detail = detail })
    }
  }
}
