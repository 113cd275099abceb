import ResidueModel

/// One file, together with the other files and facts of its container. Each step of ``Judge/app`` receives
/// one.
struct FileInApp {
  /// The number of the data protection class `NSFileProtectionNone`.
  private static let unprotectedClass: Int = 4

  let file: FileMatches
  let app: AppScope

  var detector: Detector { app.detector }

  func `is`(_ match: Match, _ rule: RuleID) -> Bool { detector.rules[match.rule].ruleID == rule }

  /// Returns an assessment that names the app's Keychain item with the same value as `match`, or nil if the
  /// app has no such item.
  func keychainCopy(_ match: Match) -> Assessment? {
    guard let known = match.known,
      let item = detector.known[known].keychainItem(of: match.owner ?? app.containerFacts.family)
    else { return nil }
    return detector.index(of: .copiedSecret).map {
      Assessment(rule: $0, detail: "also in the Keychain as \(item)")
    }
  }

  /// An additional `keychain.copied` match for each canary in the file that the app's Keychain also holds.
  var keychainCopiesOfCanaries: [Match] {
    file.matches.compactMap { match in
      match.canary == nil ? nil : keychainCopy(match).map { match.restated(as: $0) }
    }
  }

  /// A match for each value in the file that was also found in a capture or the app before a logout, under
  /// the rule that matched it there. A value that a rule has already matched at the same location in this
  /// file is skipped.
  var copiesFromReferenceEvidence: [Match] {
    guard !app.referenceValues.matchesByValue.isEmpty, !file.isInBundle else { return [] }
    func cell(of match: Match) -> [Bytes] { [match.value, Bytes(utf8: match.keyPath.last?.text ?? "")] }
    let found = file.matches.filter { !self.is($0, .copiedSecret) && $0.severity(by: detector) >= .low }
    let cells = Set(found.map(cell))
    let values = Set(found.map(\.value))
    let locations = Set(
      found.filter { app.referenceValues.matchesByValue[$0.value] != nil }.map { $0.label + $0.keyPath })
    return file.matches.compactMap { match in
      guard self.is(match, .copiedSecret),
        let find = match.copy.flatMap({ detector.known[$0].referenceMatch }),
        !cells.contains(cell(of: match)), !locations.contains(match.label + match.keyPath),
        // In plain text such as `token=abc`, a rule's match has the key path `token`, but the literal
        // search's match has none. So only their values are compared.
        !match.keyPath.isEmpty || !values.contains(match.value)
      else { return nil }
      let detail = "the same value as in \(find.evidenceName)"
      return match.restated(
        as: Assessment(rule: find.rule, ceiling: find.ceiling, detail: detail, needsReview: find.isGuess),
        origin: .referenceEvidence)
    }
  }

  /// Whether the Files app shows this file and the file has a match of at least medium severity.
  var isSharedLeak: Bool {
    app.containerFacts.sharesFiles && file.path.hasPrefix("Documents/")
      && file.matches.contains { $0.severity(by: detector) >= .medium }
  }

  /// Whether the file has no data protection, and has a match above `info` that is not a guess. Columns of
  /// personal data do not count, nor do rules that only aggravate other findings.
  var isUnprotectedLeak: Bool {
    file.protectionClass == Self.unprotectedClass
      && file.matches.filter { !$0.isGuess }.map { detector.rules[$0.rule] }.contains {
        $0.severity > .info && $0.traits.isDisjoint(with: [.isColumn, .buildsOnOthers])
      }
  }

  /// Returns one match of the rule `id` for the whole file. Returns none outside a selected app's container,
  /// or if `file` holds the matches of a folder's name, a link's name or the Keychain.
  func flag(_ id: RuleID, detail: String? = nil) -> [Match] {
    guard file.container != nil, file.result != nil, app.containerFacts.isSelected,
      let rule = detector.index(of: id)
    else { return [] }
    return [Match(Assessment(rule: rule, detail: detail))]
  }
}
