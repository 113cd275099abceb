import ResidueModel

/// The words that name a store in an issue's title and distinguish it from the report's other stores.
///
/// Examples are "the database ChatStorage.sqlite", "2 files in queue" and "the HTTP cache of
/// com.example.bank".
struct StoreName {
  private static let longestName: Int = 56
  /// Ids are replaced by "…" if they add more than this many characters to a name. A short number, as in
  /// `Accounts3.sqlite`, is kept.
  private static let longId: Int = 16
  /// The kinds of store whose noun names a file, as in "the database chat.sqlite". Other nouns name something
  /// inside a file, as in "a notification in …".
  private static let files: [StoreKind] = [.file, .sqlite, .realm, .propertyList, .log, .keyValue, .document]

  let text: String
  /// Whether ``text`` is plural, and so takes "keep" rather than "keeps".
  let isPlural: Bool
  /// The store's file name. Nil if the store has several files, or if the name would mean nothing to a
  /// reader.
  let file: String?

  /// Names the store whose worst finding is `finding`. `paths` are the files of all the store's findings.
  init(of finding: Finding, paths: [String], in report: Report) {
    let kind = report.storeKind(finding.carver)
    let storeNoun = kind.place ?? StoreAdvice.file.place
    let steps = ReportIssue.commonPath(of: paths).split(separator: "/").map(String.init)
    let folder = steps.dropLast().reversed().lazy.compactMap(Self.readable).first
    let inFolder = folder.map { " in \($0)" } ?? ""
    let name = paths.count == 1 ? steps.last.flatMap(Self.readable) : nil
    // The app is named only if the report has several.
    let app = report.apps.count > 1 ? report.apps.first { $0.id == finding.app } : nil
    let owner = app.flatMap { $0.name ?? ($0.identified ? $0.id : nil) }
    let ofApp = owner.map { " of \($0)" } ?? ""
    let isOnePerApp = finding.app != nil && StoreKind(id: kind.id).traits.contains(.isOnePerApp)
    let noun = storeNoun.hasPrefix("a ") ? String(storeNoun.dropFirst(2)) : nil
    let isSeveral = noun != nil && paths.count > 1
    // A finding about a column lists only its first rows. If those are in several files, the unlisted rows
    // may be in still more, so the name says "files" without a count.
    let isPartlyListed =
      finding.traits.contains(.isColumn) && finding.occurrenceCount > finding.occurrences.count
      && Set(finding.occurrences.map(\.path)).count > 1
    let several = noun.map { $0.contains(" or ") ? "file" : $0 }.map {
      isPartlyListed ? $0 + "s" : counted(paths.count, $0)
    }
    let holder = (isSeveral ? several : nil) ?? storeNoun
    let isPluralHolder = holder.hasSuffix("s")

    file = isOnePerApp || kind.isOutsideContainers ? nil : name
    (text, isPlural) =
      if isBundlePath(finding.path) {
        (StoreAdvice.bundle.place + ofApp, false)
      } else if paths.allSatisfy({ $0.hasSuffix("/") }) {
        ("a folder name" + inFolder, false)
      } else if let sdk = finding.sdkOfFile {
        ("the files of \(sdk)" + (owner.map { " in \($0)" } ?? ""), true)
      } else if isOnePerApp || kind.isOutsideContainers {
        (holder + ofApp, isPluralHolder)
      } else if let name, let noun, Self.files.contains(where: finding.isStored(in:)) {
        ("the \(noun) \(name)", false)
      } else {
        (holder + (name.map { " in \($0)" } ?? inFolder), isPluralHolder)
      }
  }

  /// Returns a file or folder name for a title, with "…" in place of a long id. Returns nil if the name is
  /// only an id or a mask.
  private static func readable(_ name: String) -> String? {
    let template = LocationTemplate.of(LocationTemplate.replacingMasksWithIDs(name))
    guard template.drop(while: { $0 == "." }).prefix(while: { $0 != "." }).contains(where: \.isLetter) else {
      return nil
    }
    let short = name.count > template.count + longId ? template.replacing("*", with: "…") : name
    return short.count > longestName ? "\(short.prefix(longestName - 17))…\(short.suffix(16))" : short
  }
}
