import ResidueDetection
import ResidueModel

/// Sees that two findings with different fingerprints are at one place all the same.
struct Lookalike {
  let finding: Finding
  let pattern: NamePattern
  /// With the app's id templated and as it stands, since a mask may lie within it.
  private let templates: [Bytes]
  /// A host is a name whatever it looks like.
  private let host: String
  private let file: String
  private let table: String?
  /// The value's own key, which a row on a freed page may have lost.
  private let key: String?

  /// `apps` holds the app's id on both sides, since a debug build may keep the release id in its keys.
  init(_ finding: Finding, apps: [String]) {
    let place = finding.occurrences.first?.place ?? Place([])
    // A file of JSON lines is a list only from its second line on.
    let whole = [finding.path] + place.steps.filter { $0.kind != .index }.map(\.text)
    let texts = [whole.joined(separator: " › "), finding.path].map { text in
      apps.sorted { $0.count > $1.count }.reduce(text) { $0.replacing($1, with: "{app}") }
    }
    self.finding = finding
    (pattern, file) = (NamePattern(texts[0]), PlaceTemplate.of(path: texts[1], app: nil))
    templates = [texts[0], finding.place].map { Bytes(utf8: PlaceTemplate.of($0)) }
    host = PlaceTemplate.of(place.steps.lazy.compactMap(\.hostOfURL).first ?? "")
    table = place.steps.first { $0.kind == .table }?.text
    key = place.steps.last { $0.kind == .key }.map { PlaceTemplate.of($0.text) }
  }

  /// What the other run made of a finding.
  enum Fate { case gone, renamed, stayed }

  /// Why this is no other place than `known`, if it is not.
  func likeness(to known: Lookalike, that fate: Fate) -> Likeness? {
    let stayed = fate == .stayed
    if fate == .gone,
      zip(templates, known.templates).contains(where: {
        Self.template($0, covers: $1) || Self.template($1, covers: $0)
      })
    {
      return .spelling
    }
    if host == known.host, pattern.differsByIDs(from: known.pattern, thatStayed: stayed) {
      return .madeUpName
    }
    guard finding.isLive != known.finding.isLive, file == known.file, !stayed || !finding.isLive else {
      return nil
    }
    let (live, remnant) = finding.isLive ? (self, known) : (known, self)
    return remnant.table == nil && (remnant.key == nil || remnant.key == live.key) ? .deletedRow : nil
  }

  struct Likeness {
    static let spelling: Likeness = .init(reason: nil)
    static let madeUpName: Likeness = .init(reason: "Its place has a name that each run makes up.")
    static let deletedRow: Likeness = .init(reason: "One run had deleted the row already.")

    let reason: String?
  }

  /// Whether it has digits among its letters, or many capitals among small ones.
  private static func isMixed(_ text: Bytes) -> Bool {
    let capitals = text.count(where: \.isUpper)
    return text.dropLast().contains(where: \.isDigit)
      || capitals * 5 > text.count && text.contains(where: \.isLower)
  }

  /// Whether it may be what another run masked as a token. That may be masked or templated only in part here, as
  /// `ab_‹redacted›` is, or pass for words.
  private static func isID(_ hidden: Bytes) -> Bool {
    let text = Bytes(utf8: hidden.string.replacing(PlaceTemplate.mask, with: "*"))
    let parts = text.split { !$0.isAlphanumeric }.map { Bytes($0) }
    guard text.allSatisfy({ $0.isAlphanumeric || "_+=-*".utf8.contains($0) }) else { return false }
    return text.holds("*")
      ? parts.allSatisfy { $0.count <= 5 || isMixed($0) }
      : text.count >= 16 && parts.contains { $0.count >= 10 && isMixed($0) }
  }

  /// Whether the two agree once each mask in `masked` stands for one word of a longer name, for an ordinary file name, or for a long id.
  private static func template(_ masked: Bytes, covers text: Bytes) -> Bool {
    let mask = Bytes(utf8: PlaceTemplate.mask)
    guard let start = masked.find(mask) else { return masked == text }
    guard text.hasPrefix(masked.slice(upTo: start)) else { return false }
    let (after, rest) = (masked.slice(from: start + mask.count), text.slice(from: start))
    let next = after.slice(upTo: after.find(mask) ?? after.count)
    let end = next.count == after.count ? rest.count - next.count : rest.find(next, from: 1) ?? 0
    let isPart =
      start > 0 && !"/ ".utf8.contains(masked[start - 1])
      || after.first.map { $0.isLetter || $0.is("_") } == true
    let hidden = rest.slice(upTo: end)
    // A search for `session` in one run masks the whole stem of `session.json`.
    let isStem = (after.hasPrefix(".") || after.hasPrefix("/")) && Vocabulary.knows(hidden.lowered.string)
    let isWord = hidden.allSatisfy(\.isLetter) && (isPart || isStem)
    guard end > 0, isID(hidden) || isWord else { return false }
    return template(after, covers: rest.slice(from: end))
  }
}
