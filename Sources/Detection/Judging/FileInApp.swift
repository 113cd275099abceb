import ResidueModel

/// One file, as a step of ``Judge/app`` finds it.
struct FileInApp {
  /// Data protection class None.
  private static let unprotectedClass: Int = 4

  let file: FileMatches
  let app: AppScope

  var detector: Detector { app.detector }

  func `is`(_ match: Match, _ rule: RuleID) -> Bool { detector.rules[match.rule].ruleID == rule }

  /// Names the app's Keychain item that holds a known value, if there is one.
  func keychainCopy(_ match: Match) -> Assessment? {
    guard let known = match.known,
      let item = detector.known[known].keychainItem(of: match.owner ?? app.holder.family)
    else { return nil }
    return detector.index(of: .copiedSecret).map {
      Assessment(rule: $0, detail: "also in the Keychain as \(item)")
    }
  }

  var keychainCopiesOfCanaries: [Match] {
    file.matches.compactMap { match in
      match.canary == nil ? nil : keychainCopy(match).map { match.restated(as: $0) }
    }
  }

  /// Each copy under the rule that found its value, unless a rule has found it at that place too.
  var copiesFromOtherSources: [Match] {
    guard !app.otherSources.finds.isEmpty, !file.isInBundle else { return [] }
    func cell(of match: Match) -> [Bytes] { [match.value, Bytes(utf8: match.keyPath.last?.text ?? "")] }
    let found = file.matches.filter { !self.is($0, .copiedSecret) && $0.severity(by: detector) >= .low }
    let (cells, values) = (Set(found.map(cell)), Set(found.map(\.value)))
    let places = Set(found.filter { app.otherSources.finds[$0.value] != nil }.map { $0.label + $0.keyPath })
    return file.matches.compactMap { match in
      guard self.is(match, .copiedSecret),
        let find = match.copy.flatMap({ detector.known[$0].findInOtherSource }),
        !cells.contains(cell(of: match)), !places.contains(match.label + match.keyPath),
        // In running text, a copy lacks the name that the rule's match has.
        !match.keyPath.isEmpty || !values.contains(match.value)
      else { return nil }
      let detail = "the same value as in \(find.source)"
      return match.restated(
        as: Assessment(rule: find.rule, ceiling: find.ceiling, detail: detail, needsReview: find.isGuess),
        basis: .otherSource)
    }
  }

  var isSharedLeak: Bool {
    app.holder.sharesFiles && file.path.hasPrefix("Documents/")
      && file.matches.contains { $0.severity(by: detector) >= .medium }
  }

  var isUnprotectedLeak: Bool {
    file.protectionClass == Self.unprotectedClass
      && file.matches.filter { !$0.isGuess }.map { detector.rules[$0.rule] }.contains {
        $0.severity > .info && $0.traits.isDisjoint(with: [.isColumn, .buildsOnOthers])
      }
  }

  /// A match about the file as a whole, if it lies in the container of a selected app.
  func flag(_ id: RuleID, detail: String? = nil) -> [Match] {
    guard file.container != nil, file.result != nil, app.holder.isSelected, let rule = detector.index(of: id)
    else { return [] }
    return [Match(Assessment(rule: rule, detail: detail))]
  }
}
