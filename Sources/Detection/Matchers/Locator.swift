import ResidueFormats
import ResidueModel

/// A text, and the range of a value within it.
package typealias Passage = (text: Bytes, range: Range<Int>)

/// Tells matchers where the walker is, and creates their matches there. It never moves the walker.
///
/// A matcher supplies only a rule and a value. For the token in `{"auth": {"token": …}}`, the locator adds
/// the key path `auth › token`, the record, the line, the encodings and any exception that applies.
final class Locator {
  /// What a matcher knows about a match, before the locator adds where it was found.
  struct Draft {
    let rule: Int
    let value: Bytes
    /// The known value that was found, or nil if a rule matched.
    var matchOrigin: MatchOrigin?
    /// The less specific rules that also fit the value.
    var otherRules: [Int] = []
    /// The text that was searched, which may be just the value, and the range of the value in it.
    var passage: Passage?
    /// Steps to append to the walker's key path, such as the name in `name=value`.
    var steps: [LocationStep] = []
    /// The bytes as they are stored, and the encodings that the matcher itself decoded to get the value.
    var form: (bytes: Bytes, encodings: [String])?
    var detail: String?
    /// Whether a person must confirm the match. See ``Assessment/needsReview``.
    var needsReview: Bool = false
    /// Whether the value is spread over the current value and its siblings, so that its location is their
    /// parent.
    var spansGroup: Bool = false
  }

  /// The longest encoded form of a value that is kept for masking. A longer one is not expected in a file
  /// name or a map's key.
  private static let longestStoredForm: Int = 512
  private static let mostSiblings: Int = 1000
  private static let mostOutlines: (perLocation: Int, locations: Int) = (2, 2000)
  /// The JSON keys that usually hold an analytics event's name. They are used for stores that no known SDK
  /// wrote.
  private static let usualQueue: SDK.Queue = .init(
    "event", "event_type", "event_name", "eventName", "eventType")

  private static let addressNames: Tag = "url uri path endpoint ~operationname"
  private static let keyColumns: [String] = ["key"]
  private static let eventColumns: [String] = ["name", "eventname", "event", "action", "type", "kind"]

  let logLine: LogLine
  /// The number of files that the walker has started, so that a matcher can tell when to reset its state.
  private(set) var fileNumber: Int = 0
  private let position: Position
  private let names: NameCache
  private let budget: Budget
  private let detector: Detector
  /// How many times a ``RecordOutline`` has been requested at each location of the current file.
  private var outlineCounts: [[String?]: Int] = [:]
  /// The ranges of the values found in the current record's logs, keyed by the memory address of each log's
  /// text.
  private var loggedValues: [UInt: (text: Bytes, ranges: [Range<Int>])] = [:]

  init(_ position: Position, names: NameCache, budget: Budget, detector: Detector) {
    self.names = names
    self.detector = detector
    self.position = position
    self.budget = budget
    logLine = LogLine(canaries: detector.canarySet)
  }

  func beginFile() {
    fileNumber += 1
    if !outlineCounts.isEmpty { outlineCounts = [:] }
  }

  var keyPath: [LocationStep] { position.moves.map(\.step) }

  /// The host that the current record came from or was sent to, or nil if the record has none.
  var host: String? {
    (position.nestedRecord ?? position.record).flatMap { Location($0.location).host }
  }

  /// The URLs and other text that may show where the current value was sent: its cached request, the URL that
  /// contains it, the start of its log line, and any `url` field in the records around it.
  var addresses: [Bytes] {
    let request = (position.nestedRecord ?? position.record)?.location.first { $0.kind == .request }
    let named = position.groups.suffix(3).flatMap { $0.values.members(upTo: 32) }.filter {
      Lexicon.split($0.key).ends(with: Self.addressNames)
    }
    let line = position.origin.map { text, range in
      let before = text.slice(upTo: range.lowerBound).slice(from: range.lowerBound - 256)
      return before.slice(from: before.lastIndex(of: "\n").map { $0 + 1 } ?? 0)
    }
    return [request.map { Bytes(utf8: $0.text) }, position.url, line].compactMap(\.self)
      + named.compactMap(\.value.asName)
  }

  /// The members of the map or row that directly contains the current value. Empty if there is none.
  var neighbours: [Value.Member] {
    position.groups.last.flatMap {
      position.isDirectly(in: $0.depth) ? $0.values.members(upTo: Self.mostSiblings) : nil
    } ?? []
  }

  /// The nearby items if the current value is in a list, and otherwise the values of ``neighbours``.
  var siblings: [Value] {
    guard let (items, index, depth) = position.list, position.isDirectly(in: depth) else {
      return neighbours.map(\.value)
    }
    return Array(items[max(index - 32, 0)...].prefix(64))
  }

  /// Whether the walker is at a top-level key of a file in `Library/Preferences`.
  var isAtPreferenceKey: Bool { keyPath.count == 1 && position.filePath().contains("Library/Preferences/") }

  /// Completes `draft` with the current location, and returns it as a single match. Returns none once the
  /// file has reached its limit of matches, which is recorded as a gap.
  func makeMatches(_ draft: Draft, _ context: Context) -> [Match] {
    guard budget.admitsMatch() else { return [] }
    let steps: [LocationStep] =
      keyPath.dropLast(draft.spansGroup ? 1 : 0)
      + draft.steps
    let pathStep: LocationStep? = if case .path(let step) = position.searchedName?.kind { step } else { nil }
    var provenance = makeProvenance(at: steps, around: draft.passage, context)
    provenance.decodings += (draft.form?.encodings ?? []).map { DecodedLayer($0, keysAbove: steps.count) }
    provenance.storedForm = storedForm(of: draft.value, writtenAs: draft.form)
    provenance.annotations.expires = provenance.annotations.expires ?? Checksums.expiry(ofJWT: draft.value)
    let log = isInStatements(context) ? position.origin ?? draft.passage : nil
    addEventAndOutline(&provenance, of: draft, inLog: log)
    provenance.keyPath = pathStep.map { [$0] } ?? steps
    let located = LocatedValue(
      value: draft.value, label: label(around: draft.passage), provenance: provenance)
    let matchOrigin =
      draft.matchOrigin
      ?? .rule(
        exception: detector.exceptions.first(for: draft.rule, in: surroundings(of: draft, at: steps, context))
      )
    let assessment = Assessment(
      rule: draft.rule, detail: draft.detail,
      needsReview: draft.needsReview || detector.rules[draft.rule].has(.needsReview))
    var match = Match(located, as: assessment, origin: matchOrigin)
      .withOtherRules(draft.otherRules)
    match.span = span(of: draft.passage)
    match.line = line(of: draft.passage)
    if needsEventOrStatement(draft) { match.log = log?.text }
    // Remember where the value is, so that ``addingStatements(to:)`` leaves it out of the log statement. Skip
    // encoded text that has spaces, since it may be the whole line and not just the value.
    if let (text, range) = log, position.origin == nil || !text.slice(range).holds(" ") {
      loggedValues[Self.address(of: text), default: (text, [])].ranges.append(range)
    }
    position.observe(located, in: draft.passage)
    return [match]
  }

  /// Adds the log statement to each match that was found in a log. Call this after all values of the log are
  /// found, because a token's statement must not include a password on the same line.
  func addingStatements(to matches: [Match]) -> [Match] {
    guard !loggedValues.isEmpty else { return matches }
    let values = loggedValues.mapValues(\.ranges.merged)
    loggedValues = [:]
    return matches.map { match in
      guard let log = match.log, let span = match.span else { return match }
      let tokens = logLine.tokens(around: span, in: log, hiding: values[Self.address(of: log)] ?? [])
      var named = match.updatingProvenance { provenance in
        provenance.statement = tokens.map(\.string).joined(separator: " ")
        if !hasRoomForOutline(at: provenance, for: [match.rule, match.known]) {
          provenance.annotations.outline = nil
        }
      }
      named.log = nil
      return named
    }
  }

  private static func address(of text: Bytes) -> UInt { text.withBuffer { UInt(bitPattern: $0.baseAddress) } }

  /// Returns the location of the current row, so that a match can be made there once its column is
  /// classified.
  func location(ofRowAt passage: Passage?, _ context: Context) -> (
    label: [LocationStep], provenance: Provenance
  ) {
    var provenance = makeProvenance(at: position.moves.map(\.columnStep), around: passage, context)
    provenance.storedForm = storedForm(of: Bytes(), writtenAs: nil)
    if hasRoomForOutline(at: provenance, for: []) {
      provenance.annotations.outline = RecordOutline(at: position, names: names, inLog: nil)
    }
    return (label(around: passage), provenance)
  }

  /// The encodings that were decoded to reach the current value, outermost first.
  var decodings: [DecodedLayer] {
    (position.record?.encodings ?? []).map { DecodedLayer($0) }
      + position.formats.flatMap { open in
        open.format.names.map { DecodedLayer($0, keysAbove: open.keysAbove, isInParts: open.isInParts) }
      }
  }

  var identity: [String] { field?.identity ?? position.record?.identity ?? [] }

  /// Returns whether the current value is in an HTTP header or a cookie, where a server chooses the content.
  func isInHTTP(_ context: Context) -> Bool {
    if case .headers = field?.role { true } else { context.isInCookie }
  }

  private var field: Field? { position.fieldIndex.flatMap { position.record?.fields[$0] } }

  private func span(of passage: Passage?) -> Range<Int>? { position.origin?.range ?? passage?.range }

  private func line(of passage: Passage?) -> Int? {
    span(of: passage).flatMap { position.line(at: $0.lowerBound) }
  }

  private func makeProvenance(at steps: [LocationStep], around passage: Passage?, _ context: Context)
    -> Provenance
  {
    var provenance = Provenance()
    provenance.state = context.isRemnant ? .remnant : .live
    provenance.isFragment = context.isFragment
    provenance.identity = identity
    provenance.owner = position.record?.owner
    provenance.keyPath = steps
    provenance.decodings = decodings
    provenance.annotations.box = span(of: passage).flatMap { field?.box(around: $0) }
    provenance.annotations.remark = position.offset > 0 ? "after byte \(position.offset)" : nil
    if case .key(let isInFragment) = position.searchedName?.kind {
      provenance.annotations.remark = "in the key"
      provenance.isFragment = isInFragment
    }
    if context.isInCookie, let cookie = position.cookie {
      provenance.annotations.expires = cookie.expires
      provenance.annotations.flags = cookie.flags.isEmpty ? nil : cookie.flags
    }
    return provenance
  }

  /// Returns whether the match is serious enough to record its event or log statement: a known value, or a
  /// rule of `medium` or above, which can fail the run.
  private func needsEventOrStatement(_ draft: Draft) -> Bool {
    draft.matchOrigin != nil || detector.rules[draft.rule].severity >= .medium
  }

  private func addEventAndOutline(_ provenance: inout Provenance, of draft: Draft, inLog log: Passage?) {
    guard needsEventOrStatement(draft) else { return }
    provenance.event = event(at: provenance.keyPath)
    guard log != nil || hasRoomForOutline(at: provenance, for: [draft.rule, draft.matchOrigin?.known]) else {
      return
    }
    provenance.annotations.outline = RecordOutline(at: position, names: names, inLog: log)
  }

  /// Counts a ``RecordOutline`` against `mostOutlines`, and returns whether it may be kept. Outlines at one
  /// location are counted separately for each `kind`, which identifies a rule and a known value.
  private func hasRoomForOutline(at provenance: Provenance, for kind: [Int?]) -> Bool {
    guard outlineCounts.count < Self.mostOutlines.locations else { return false }
    let details: [String?] = [
      kind.map { $0.map(String.init) ?? "" }.joined(separator: " "), provenance.state.rawValue,
      provenance.statement.map { LocationTemplate.of($0) },
      provenance.event?.first?.text,
    ]
    let key =
      details
      + (provenance.identity + provenance.keyPath.filter { $0.kind != .index }.map(\.text)).map(Optional.some)
    outlineCounts[key, default: 0] += 1
    return outlineCounts[key, default: 0] <= Self.mostOutlines.perLocation
  }

  /// Returns whether the current text may consist of log statements. Any file of plain lines may be a log.
  func isInStatements(_ context: Context) -> Bool {
    context.isLog
      || position.moves.isEmpty && position.lines?.isShown == true && !context.isFragment
        && position.record?.location.isEmpty != false
  }

  /// The name of the current database row: its `key` column or, in a table of events, its event name. Nil if
  /// the row has no such column, or if that column is the current value.
  private var nameOfRow: String? {
    guard let record = position.record, let table = record.location.first(where: { $0.kind == .table })?.text
    else {
      return nil
    }
    let columns = Self.keyColumns + (Lexicon.split(table).has(.events) ? Self.eventColumns : [])
    let index = record.fields.indices.first { index in
      let name = record.fields[index].name.lowercased()
      return columns.contains { name == $0 || name == "z" + $0 } && record.fields[index].value.string != nil
    }
    return index.flatMap { $0 == position.fieldIndex ? nil : record.fields[$0].value.string }
  }

  /// Returns the name of the outermost analytics event around the value, followed by the keys from there to
  /// the value. `{"event": "login", "props": {"pin": …}}` gives `login › props › pin`. In an SDK's queue, the
  /// keys are returned even if no event name is found.
  private func event(at steps: [LocationStep]) -> [LocationStep]? {
    func keys(after count: Int) -> [LocationStep] {
      steps.dropFirst(count).filter(\.isName).map { step in
        (position.queue?.isHex == true ? Hex.decodeText(Bytes(utf8: step.text)) : nil).map { .key($0.string) }
          ?? step
      }
    }
    let eventKeys = (position.queue ?? Self.usualQueue).eventKeys
    for (values, depth) in position.groups where !eventKeys.isEmpty {
      let members = Value.map(values.members(upTo: 64))
      let names = eventKeys.compactMap { $0.reduce(Optional(members)) { $0?[$1] }?.string }
      guard !names.isEmpty else { continue }
      // In a known SDK's queue, a programmer chose the name. Elsewhere it may be the user's text, so it
      // becomes a label, which a report prints only if it looks like an identifier.
      return [LocationStep(position.queue == nil ? .label : .key, names.joined(separator: " "))]
        + keys(after: depth.moves)
    }
    if position.queue == nil, let name = nameOfRow { return [LocationStep(.label, name)] + keys(after: 0) }
    return position.queue == nil || position.groups.isEmpty || keys(after: 0).isEmpty ? nil : keys(after: 0)
  }

  /// Returns the steps from the file to the record. A line number is used if there is no better location.
  private func label(around passage: Passage?) -> [LocationStep] {
    let location = position.record?.location ?? []
    guard let line = line(of: passage), position.lines?.isShown == true else { return location }
    if let first = position.record?.firstLine { return [.line(first + line - 1)] }
    let isInTree = [LayerFormat.propertyList, .json].contains { $0.names.first == decodings.first?.format }
    return !location.isEmpty || !identity.isEmpty || isInTree ? location : [.line(line)]
  }

  /// Returns the encoded text that holds `value`, so that a report can mask that text too. Nil if the value
  /// is stored as it is, or if the text is longer than `longestStoredForm`.
  private func storedForm(of value: Bytes, writtenAs written: (bytes: Bytes, encodings: [String])?) -> Bytes?
  {
    // If a file name or key holds the value under several encodings, such as base64 of hex, mask the whole
    // name. The report prints that name, and the scrubber cannot undo every encoding.
    if let name = position.searchedName,
      position.formats.count + (written?.encodings.count ?? 0) > name.formatsAbove + 1
    {
      return name.text.detached
    }
    guard let form = written?.bytes ?? position.origin.map({ $0.text.slice($0.range) }) else { return nil }
    return form.count <= Self.longestStoredForm && form != value ? form.detached : nil
  }

  private func surroundings(of draft: Draft, at steps: [LocationStep], _ context: Context) -> Surroundings {
    var keys = steps.filter(\.isName).map { Bytes(utf8: $0.text) }
    // In plain text such as `token=abc`, the name is not part of the match's key path, so read it from the
    // text before the value.
    if draft.steps.isEmpty, let (text, range) = draft.passage,
      let name = Assignment.name(beforeValueAt: range.lowerBound, in: text)
    {
      keys.append(name)
    }
    let group = position.groups.last.flatMap { values, depth in
      steps.count == depth.moves + 1 && position.formats.count == depth.formats ? values : nil
    }
    return Surroundings(
      value: draft.value, keys: keys, group: group, passage: draft.passage, query: position.url, host: host,
      cookieDomain: position.cookie?.domain,
      filePath: position.filePath(), record: identity, isInHTTP: isInHTTP(context))
  }
}

extension Field {
  /// Returns the box on the picture around the words that OCR read as `range` of this field's text.
  fileprivate func box(around range: Range<Int>) -> Box? {
    guard case .screenText(let words) = role else { return nil }
    let boxes = words.filter { range.overlaps($0.range) }.map(\.box)
    return boxes.first.map { boxes.reduce($0) { $0.union($1) } }
  }
}
