import ResidueModel

/// Lists every step that drops, lowers or adds a match. Look here to answer "why was this not reported?".
///
/// The lists are applied in the order of this file. For example, ``names`` rejects the column `passwordHint`,
/// and ``file`` drops a canary in a deleted version of a live row. Three decisions are made elsewhere:
///
/// - A value that no rule matches never gets here. The rules are in `Rules/Catalog`, and ``Classification``
///   decides which columns hold personal data.
/// - If two decodings of the same bytes find the same value, ``Reconciler`` and ``FileObservations`` keep one
///   match.
/// - Once a limit is reached, the walker makes no more matches and the file becomes a gap.
///
/// The reason of a `lower` step is printed as the finding's detail. The other reasons only document the
/// steps.
package enum Judge {
  /// The cases in which a key's name contains a word that a rule looks for, such as `password`, but the value
  /// is not that kind of secret.
  static let names: [Veto<NamedTerm>] = [
    Veto("The name is a sentence, such as the text of a label, and not a key.") { $0.isInSentence },
    Veto("The term applies only to cookies, and this name is not a cookie's.") {
      $0.test.isForCookies && !$0.isOfCookie
    },
    Veto("Another word changes the term's meaning, as in `boardingPass`.") { $0.hasOtherMeaning },
    Veto("The value only describes the secret, as in `passwordHint`.") { $0.isAboutTheSecret },
  ]

  /// The cases in which a match is discarded because it was found without a key or record around it: in a
  /// bare number, a file's name or the bytes between a store's records.
  static let contextFreeSearches: [Veto<(search: ContextFreeSearch, rule: Rule, match: Match)>] = [
    Veto("Only a team's own rules apply to bare numbers. Built-in rules would raise false alarms.") {
      $0.search == .number && $0.rule.origin != .team
    },
    Veto("Cache files have numeric names, and one number in ten passes a card's checksum by chance.") {
      $0.search == .fileName && $0.rule.canMatchByChance
    },
    Veto("Outside the records of a fully read store, only secrets with an unmistakable format count.") {
      $0.search == .bytesAroundRecords && $0.match.known == nil
        && (!$0.rule.needsNoName || $0.rule.canMatchByChance || $0.rule.severity < .medium)
    },
  ]

  /// The cases in which a column that was classified as personal data is not reported.
  static let columns: [Veto<(column: ReportableColumn, file: FileScope)>] = [
    Veto("Personal data in an app's bundle is sample data, not the user's.") { $0.file.isInBundle },
    Veto("Another column of the same records is reported instead.") { $0.column.isRepresented },
    Veto("Every value is already reported as a canary or by a more specific rule.") {
      $0.file.hasMatchesForAllValues(of: $0.column)
    },
    Veto("The tester has marked the column, so the mark's finding is reported instead.") {
      $0.column.matches.allSatisfy($0.file.isReplacedByMark)
    },
  ]

  /// The steps that need only one file's matches. A worker applies them as soon as it has read the file.
  static let file: [JudgeStep<FileScope>] = [
    .drop("The match is a deleted copy of a live value, or a fragment of a recovered record.") {
      match, file in
      file.isOlderVersion(match)
    },
    .drop("The tester has marked this location, so the mark's finding is reported instead.") { match, file in
      file.isReplacedByMark(match)
    },
    .reassess("An exception from the `Exceptions` folder applies, and supplies its own reason.") {
      match, file in
      match.exception.map { file.detector.exceptions[$0].assessment(of: match) }
    },
    .lower(to: .businessContact, "It is in a record that is probably public") { match, file in
      file.isPublicContact(match)
    },
    .add("A key or column that the tester has marked is a finding, whatever its values look like.") {
      $0.markedMatches
    },
  ]

  /// The steps that need all the files of a container. The main process applies them after every file has
  /// been read.
  static let app: [JudgeStep<FileInApp>] = [
    .drop("The value is a control canary, which the app is meant to store.") { match, scope in
      match.canary.map { scope.app.controls.contains(scope.detector.canaries[$0].label) } == true
    },
    .drop("The Realm is encrypted on disk. Its carver saw plain data because the scan decrypted it.") {
      match, scope in
      scope.file.isDecryptedRealm && scope.is(match, .unencryptedRealm)
    },
    .drop("WebKit caches a large body twice. Only the copy whose URL is known is reported.") {
      match, scope in
      scope.app.webBodies.contains(match.value) && StoreKind.isSecondCopyOfWebBody(scope.file.path)
    },
    .drop("`--app` excludes the file, and neither a known value nor the record ties it to the app.") {
      match, scope in
      !scope.app.containerFacts.isSelected && match.known == nil && !scope.app.selects(match.owner)
    },
    .reassess("The app stores the same value elsewhere under a name that shows it to be harmless.") {
      match, scope in
      scope.app.harmlessValues[match.value].flatMap {
        $0.rules.contains(match.rule) && !match.isMarked ? $0.assessment(of: match) : nil
      }
    },
    .lower(to: .falseAlarm, "It is ciphertext, and its key is in the Keychain") { match, scope in
      match.canary == nil && scope.file.isSealed(match.value)
    },
    .reassess("The records are the user's own: they hold the user id or e-mail from the preferences.") {
      match, scope in
      scope.app.isTheUsers(match)
        ? Assessment(rule: match.rule, detail: "stored next to the user's own id") : nil
    },
    .reassess("An API key that is not in the app's bundle may be the user's own, so it needs a review.") {
      match, scope in
      UnshippedKeys.needsBundleLookup(match, in: scope.file, by: scope.detector)
        && scope.app.unshippedKeys.contains(match.value)
        ? Assessment(
          rule: match.rule,
          detail: "This key is not in the app's bundle; if it is the user's own, keep it in the Keychain",
          needsReview: true) : nil
    },
    .add("A canary that the Keychain holds is also reported as a Keychain secret on disk.") {
      $0.keychainCopiesOfCanaries
    },
    .add("A value from a capture is reported under the rule that matched it in the capture.") {
      $0.copiesFromReferenceEvidence
    },
    .drop("The value is not in this app's Keychain items. It came from a capture or from another app.") {
      match, scope in
      match.copy != nil && scope.is(match, .copiedSecret) && scope.keychainCopy(match) == nil
    },
    .reassess("A Keychain secret on disk gets the name of its Keychain item as its detail.") { match, scope in
      match.copy != nil && scope.is(match, .copiedSecret) ? scope.keychainCopy(match) : nil
    },
    .drop("The file is iOS's own Contacts database. Only an app's copy of contacts is a finding.") {
      match, scope in
      scope.file.container == nil && scope.is(match, .contacts)
        && scope.file.path.contains("Library/AddressBook/")
    },
    .reassess("A guess in one of iOS's own stores or in an app's bundle does not need a review.") {
      match, scope in
      match.needsReview && (scope.file.isSystemOwned || scope.file.isInBundle)
        ? match.assessment.withoutReview : nil
    },
    .add("A leak in `Documents` is visible in the Files app if the app shares that folder.") {
      $0.isSharedLeak ? $0.flag(.sharedFile) : []
    },
    .add("A leak in a file of protection class None can be read from a locked device.") {
      $0.isUnprotectedLeak ? $0.flag(.unprotectedFile, detail: "protection class None") : []
    },
    .drop("After a logout, only data that the app held while signed in is reported.") { match, scope in
      scope.app.referenceValues.isLogout && !scope.app.referenceValues.survives(match, by: scope.detector)
    },
  ]
}
