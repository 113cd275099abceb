import ResidueModel

/// The columns of one file that hold personal data, according to the classifier.
///
/// If several columns of a record hold the same kind of data, such as a mail's subject and body, only one
/// gets a finding. That column is said to *represent* the others.
package struct ClassifiedColumns {
  private(set) var columns: [ReportableColumn] = []
  /// The columns that the tester has marked in the configuration.
  var marked: [MarkedColumn] = []
  /// For `residue logout`, the hash of every value in every column, plus its ``ColumnProfile/salt``. Harmless
  /// columns are included, because a fresh install's rows may look harmless until the user's rows are added.
  package private(set) var cellHashes: [Int] = []
  /// The table profiles by the hash of their location. One location can have several: see
  /// ``ProfiledRow/Variant``.
  private let tablesByLocation: [Int: [TableProfile]]

  init(of tables: [TableProfile], by detector: Detector) {
    // The parameters of a URL are left out, because they belong to the record that contains the URL.
    tablesByLocation = Dictionary(grouping: tables.filter { !$0.address.isInQuery }, by: \.locationHash)
    let all = tables.flatMap(Self.personalColumns)
    let byRecord = Dictionary(grouping: all, by: \.table.recordHash)
    let representatives = all.map { personal in
      let records =
        personal.kind.isProse ? personal.table.locationHashes.uniqued() : [personal.table.recordHash]
      // Look for a representative among the first 64 columns only. A record with more personal columns than
      // that is really a dictionary.
      return records.lazy.compactMap { byRecord[$0]?.prefix(64).first { $0.represents(personal) } }.first
    }
    // A represented column has no finding of its own, but its values must still be masked in paths and keys.
    for case (let personal, let representative?) in zip(all, representatives)
    where !personal.column.hasSentences {
      representative.column.live.names +=
        personal.column.live.samples.map(\.value) + personal.column.live.names
    }
    let sameFinding = Dictionary(grouping: all, by: \.findingKey)
    for (personal, representative) in zip(all, representatives) {
      guard let rule = detector.index(of: personal.kind.rule) else { continue }
      add(
        personal, as: rule, among: sameFinding[personal.findingKey] ?? [],
        isRepresented: representative != nil)
    }
    for column in tables.lazy.flatMap(\.profiles) where detector.freshHashes != nil {
      cellHashes += (column.live.hashes + column.deleted.hashes).map { $0 &+ column.salt }
    }
  }

  /// Similar files are classified together, and this returns the share of the result that came from file
  /// `number`. Only the first of the files gets ``cellHashes``.
  func part(inFile number: Int, isFirst: Bool) -> ClassifiedColumns {
    var part = self
    part.columns = columns.map { $0.part(inFile: number) }.filter { $0.rows.files.contains(number) }
    if !isFirst { part.cellHashes = [] }
    return part
  }

  /// Returns whether the innermost record around `match` is probably public, such as a shop's listing.
  func isPublic(_ match: Match) -> Bool {
    var locationHashes = [Profiler.hash(ofStore: match.identity)]
    for step in match.keyPath.dropLast() {
      let hash = step.kind == .index ? nil : SimilarNames.template(of: step.text).hashValue
      locationHashes.append(Profiler.hash(locationHashes[locationHashes.count - 1], then: hash))
    }
    return locationHashes.reversed().lazy.compactMap { tablesByLocation[$0] }.first?.allSatisfy(\.isPublic)
      == true
  }

  private static func personalColumns(of table: TableProfile) -> [PersonalColumn] {
    table.profiles.filter(\.isCandidate).compactMap { column in
      let scores = column.scores(in: table.sums)
      return Classification(for: column, scores).map {
        PersonalColumn(answer: $0, table: table, column: column, scores: scores)
      }
    }
  }

  /// Adds a column's live and deleted rows to ``columns``. `sameFinding` lists all the columns that share its
  /// finding, whose values are counted together.
  private mutating func add(
    _ personal: PersonalColumn, as rule: Int, among sameFinding: [PersonalColumn], isRepresented: Bool
  ) {
    let certainty = personal.answer.certainty
    let reason = isRepresented || personal.kind.output == nil ? nil : ClassificationReason(for: personal)
    for state in [\ColumnProfile.live, \.deleted] where !personal.column[keyPath: state].samples.isEmpty {
      let rows = personal.column[keyPath: state]
      let count = sameFinding.reduce(0) { $0 + $1.column[keyPath: state].distinct }
      let assessment = Assessment(
        rule: rule, ceiling: certainty == .probablyPublic ? .info : nil,
        detail: reason?.text(counting: count),
        needsReview: certainty == .unsure)
      // Numbers under names such as `lat` are certainly a position, but it may not be the user's. Keep the
      // record's ids, so that the judge can later compare them with the user's own.
      let mayBeTheUsers = certainty != .sure && personal.column.isNamedPoint
      columns.append(
        ReportableColumn(
          assessment: assessment, rows: rows, owners: mayBeTheUsers ? personal.table.owners : [],
          isRepresented: isRepresented))
    }
  }
}
