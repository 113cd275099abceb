import ResidueModel

/// What one file's columns are, and whose.
package struct Judgement {
  private struct Verdict {
    let kind: Int
    let table: TableProfile
    let column: ColumnProfile
    let points: Int
    var isOutranked: Bool = false
  }

  private(set) var columns: [Column] = []
  /// In a logout's scans, the salted hash of every value in every column, whether or not it was judged personal. A
  /// fresh install's rows may look harmless until the user's rows have joined them.
  package private(set) var cellHashes: [Int] = []
  private let publicPlaces: Set<Int>
  private var database: Senses = []

  init(of tables: [TableProfile], places: [Int], by detector: Detector) {
    publicPlaces = Set(places)
    database = tables.reduce([]) {
      $1.store == 0 ? $0 : $0.union($1.nearest).union($1.beside.intersection(Senses(.anyName, .personName)))
    }
    let all = tables.flatMap(verdicts)
    let isStray = Self.strayProse(among: all.filter { !$0.isOutranked })
    for verdict in all {
      guard let rule = detector.index(of: PersonalKind.all[verdict.kind].rule.ruleID) else { continue }
      add(verdict, as: rule, isStrayProse: isStray(verdict))
    }
    for column in tables.lazy.flatMap(\.columns).flatMap(\.profiles) where detector.freshHashes != nil {
      cellHashes += (column.live.hashes + column.remnants.hashes).map { $0 &+ column.salt }
    }
  }

  /// Whether a match lies in a record that is probably public.
  func isPublic(_ match: Match) -> Bool {
    guard !publicPlaces.isEmpty else { return false }
    var place = Profiler.hash(ofStore: match.identity)
    return match.keyPath.contains { step in
      defer {
        place = Profiler.hash(place, then: step.kind == .index ? nil : PlaceTemplate.of(step.text).hashValue)
      }
      return publicPlaces.contains(place)
    }
  }

  private func points(_ weights: [Weight], for column: ColumnProfile, in table: TableProfile) -> Int {
    weights.reduce(0) { $0 + ($1.signal.holds(for: column, in: table, database: database) ? $1.points : 0) }
  }

  /// A column belongs to the kind that gives it the most points, and is outranked as any other.
  private func verdicts(on table: TableProfile) -> [Verdict] {
    let columns = table.columns.flatMap(\.profiles)
    var best: [Verdict] = []
    for (index, kind) in PersonalKind.all.enumerated() where !columns.isEmpty {
      for (subject, start) in kind.subjects {
        let fitting = columns.compactMap { column -> Verdict? in
          guard column.subject == subject, column.distinct >= kind.fewestValues,
            case let points = start + points(kind.what, for: column, in: table), points >= PersonalKind.enough
          else { return nil }
          return Verdict(kind: index, table: table, column: column, points: points)
        }
        best += fitting
        if !fitting.isEmpty { break }
      }
    }
    let isExplained = best.contains {
      PersonalKind.all[$0.kind].rule.has(.isProse) && !PersonalKind.all[$0.kind].isLastResort
    }
    func isOutranked(_ verdict: Verdict) -> Bool {
      guard !PersonalKind.all[verdict.kind].isLastResort else { return isExplained }
      return best.contains {
        ($0.column === verdict.column || Self.isProse($0) && Self.isProse(verdict))
          && !PersonalKind.all[$0.kind].isLastResort
          && $0.kind != verdict.kind && ($0.points, verdict.kind) > (verdict.points, $0.kind)
      }
    }
    return best.map {
      Verdict(kind: $0.kind, table: table, column: $0.column, points: $0.points, isOutranked: isOutranked($0))
    }
  }

  private static func isProse(_ verdict: Verdict) -> Bool {
    PersonalKind.all[verdict.kind].rule.has(.isProse)
  }

  /// Finds the lesser texts inside a message's own record, such as `messages[].link.text` beside
  /// `messages[].text`. A text is lesser if it has no name, or if it lies deeper and scores clearly lower. A list
  /// elsewhere in the file stays, and so does an inner list that is named as messages or has its own senders.
  private static func strayProse(among verdicts: [Verdict]) -> (Verdict) -> Bool {
    func rank(_ verdict: Verdict) -> (Int, Int, Int) {
      (
        verdict.column.subject == .prose ? 0 : 1, verdict.points + min(verdict.column.distinct, 3),
        verdict.column.distinct
      )
    }
    let bestByRecord = Dictionary(verdicts.lazy.map { ([$0.table.record, $0.kind], $0) }) {
      rank($1) > rank($0) ? $1 : $0
    }
    return { verdict in
      let table = verdict.table
      let isOwnList =
        table.isInList
        && (table.nearest.has(.messages) || table.beside.has(anyOf: Senses(.sender, .recipient, .author)))
      return isProse(verdict)
        && (isOwnList ? [table.record] : table.places).contains { record in
          guard let best = bestByRecord[[record, verdict.kind]], best.column !== verdict.column,
            rank(best) >= rank(verdict)
          else { return false }
          return verdict.column.subject == .prose
            || table.depth > best.table.depth && verdict.points < best.points - 1
        }
    }
  }

  private mutating func add(_ verdict: Verdict, as rule: Int, isStrayProse: Bool) {
    let (kind, table, column) = (PersonalKind.all[verdict.kind], verdict.table, verdict.column)
    let privacy = table.privacy + points(kind.whose, for: column, in: table)
    let ceiling: Severity? = privacy <= TableProfile.publicLimit ? .info : privacy < kind.sure ? .low : nil
    let strongest = (kind.what + kind.whose).filter {
      $0.phrase != nil && $0.signal.holds(for: column, in: table, database: database)
    }
    let phrases =
      strongest.sorted { $0.points > $1.points }.compactMap(\.phrase).reduce(into: [String]()) {
        if !$0.contains($1) { $0.append($1) }
      }.prefix(3)
      + (ceiling == .info ? ["probably public"] : [])
    let detail = phrases.isEmpty ? nil : phrases.joined(separator: ", ")
    let needsReview = ceiling == .low || kind.isLastResort && ceiling == nil
    for rows in [column.live, column.remnants] where rows.count > 0 {
      columns.append(
        Column(
          assessment: Assessment(rule: rule, ceiling: ceiling, detail: detail, needsReview: needsReview),
          rows: rows,
          owners: ceiling == nil ? [] : table.owners, isOutranked: verdict.isOutranked,
          isStrayProse: isStrayProse,
          isHarmlessInPublic: ceiling == .info && !kind.isReportedIfPublic))
    }
  }
}
