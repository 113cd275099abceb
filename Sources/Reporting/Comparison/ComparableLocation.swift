import ResidueDetection
import ResidueModel

/// A finding's location, prepared for deciding whether a finding with another fingerprint is at the same
/// location.
///
/// Two locations are equivalent if they differ only by a mask, by a generated name (`tmp/upload-qxzkrw.json`
/// and `tmp/upload-mbvtla.json`), or because one run had deleted the row.
struct ComparableLocation {
  let finding: Finding
  let pattern: NamePattern
  /// The location with its ids as `*`, twice: with the app's id replaced by `{app}`, and with it left in.
  /// Both are needed because a mask may cover part of the app's id.
  private let templates: [Bytes]
  /// The request's host, or empty. Hosts must be equal even if they look like generated names.
  private let host: String
  private let file: String
  private let table: String?
  /// The last key of the key path. Nil if there is none, as for a row recovered from a free page.
  private let key: String?

  /// Prepares a finding for comparison. `apps` has the app's bundle id from each report, because a build
  /// named `com.example.bank.debug` may still write `com.example.bank` in its paths and keys.
  init(_ finding: Finding, apps: [String]) {
    let steps = finding.occurrences.first?.structuredLocation.steps ?? []
    // List indices are ignored, because a JSON Lines file is parsed as a list only once it has a second line.
    let whole = [finding.path] + steps.filter { $0.kind != .index }.map(\.text)
    let texts = [whole.joined(separator: " › "), finding.path].map { text in
      apps.sorted { $0.count > $1.count }.reduce(text) { $0.replacing($1, with: "{app}") }
    }
    self.finding = finding
    pattern = NamePattern(texts[0])
    file = LocationTemplate.of(path: texts[1], app: nil)
    templates = [texts[0], finding.fullLocation].map { Bytes(utf8: LocationTemplate.of($0)) }
    host = LocationTemplate.of(steps.lazy.compactMap(\.hostOfURL).first ?? "")
    table = steps.first { $0.kind == .table }?.text
    key = steps.last { $0.kind == .key }.map { LocationTemplate.of($0.text) }
  }

  /// How the earlier rounds left the finding that is compared against: unpaired (`gone`), paired with a
  /// finding at another location (`renamed`), or paired at the same location (`stayed`).
  enum PairingStatus { case gone, renamed, stayed }

  /// Returns why this location is equivalent to `known`, or nil if they are different locations.
  func equivalence(to known: ComparableLocation, status: PairingStatus) -> Equivalence? {
    let stayed = status == .stayed
    if status == .gone,
      zip(templates, known.templates).contains(where: {
        Self.template($0, covers: $1) || Self.template($1, covers: $0)
      })
    {
      return .spelling
    }
    if host == known.host, pattern.differsByIDs(from: known.pattern, thatStayed: stayed) {
      return .generatedName
    }
    guard finding.isLive != known.finding.isLive, file == known.file, !stayed || !finding.isLive else {
      return nil
    }
    let (live, deleted) = finding.isLive ? (self, known) : (known, self)
    return deleted.table == nil && (deleted.key == nil || deleted.key == live.key) ? .deletedRow : nil
  }

  struct Equivalence {
    static let spelling: Equivalence = .init(reason: nil)
    static let generatedName: Equivalence = .init(
      reason: "Its location has a generated name that differs in each run.")
    static let deletedRow: Equivalence = .init(reason: "The row is live in one run and deleted in the other.")

    let reason: String?
  }

  /// Returns whether text looks generated: it has a digit before its last character, or mixed case with over
  /// a fifth in capitals.
  private static func isMixed(_ text: Bytes) -> Bool {
    let capitals = text.count(where: \.isUpper)
    return text.dropLast().contains(where: \.isDigit)
      || capitals * 5 > text.count && text.contains(where: \.isLower)
  }

  /// Returns whether text could be a token that the other run masked. In this run the token may be unmasked,
  /// or masked or templated only in part, as in `ab_‹redacted›`.
  private static func isID(_ hidden: Bytes) -> Bool {
    let text = Bytes(utf8: hidden.string.replacing(LocationTemplate.mask, with: "*"))
    let parts = text.split { !$0.isAlphanumeric }.map { Bytes($0) }
    guard text.allSatisfy({ $0.isAlphanumeric || "_+=-*".utf8.contains($0) }) else { return false }
    return text.holds("*")
      ? parts.allSatisfy { $0.count <= 5 || isMixed($0) }
      : text.count >= 16 && parts.contains { $0.count >= 10 && isMixed($0) }
  }

  /// Returns whether `masked` equals `text` apart from its masks. A mask may stand for a long id, a word
  /// within a name (`‹redacted›_cache` and `mara_cache`), or a common word that names a file or folder.
  private static func template(_ masked: Bytes, covers text: Bytes) -> Bool {
    let mask = Bytes(utf8: LocationTemplate.mask)
    guard let start = masked.find(mask) else { return masked == text }
    guard text.hasPrefix(masked.slice(upTo: start)) else { return false }
    let after = masked.slice(from: start + mask.count)
    let rest = text.slice(from: start)
    let next = after.slice(upTo: after.find(mask) ?? after.count)
    let end = next.count == after.count ? rest.count - next.count : rest.find(next, from: 1) ?? 0
    let isPart =
      start > 0 && !"/ ".utf8.contains(masked[start - 1])
      || after.first.map { $0.isLetter || $0.is("_") } == true
    let hidden = rest.slice(upTo: end)
    // If one run searched for the value `session`, it masks the whole stem of `session.json`.
    let isStem = (after.hasPrefix(".") || after.hasPrefix("/")) && Vocabulary.knows(hidden.lowered.string)
    let isWord = hidden.allSatisfy(\.isLetter) && (isPart || isStem)
    guard end > 0, isID(hidden) || isWord else { return false }
    return template(after, covers: rest.slice(from: end))
  }
}
