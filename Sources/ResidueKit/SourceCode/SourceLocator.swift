import ResidueDetection
import ResidueModel

/// Finds the lines of the app's source code that probably wrote a finding's data, for `--source`.
///
/// It looks for the finding's log statement, event, request, entity, key or file name. For example, a token
/// under the preference `auth_token` leads to `defaults.set(token, forKey: "auth_token")`. If the match is
/// ambiguous, no line is given.
package struct SourceLocator {
  /// The most lines given for a finding. If more lines match, the match is ambiguous and none is given.
  static let mostLines: Int = 3
  private static let loggers: [Bytes] = ["log", "Log", "print", "Print", "console."]
  private static let writers: [Bytes] = [
    "set(", "setObject", "setValue", "setItem", "setString", "put(", "putString", "write", "] = ",
  ]
  private static let stores: [Bytes] = ["efaults", "Storage", "storage", "prefs", "mmkv", "eychain"]
  private static let trackers: [Bytes] = [
    "track", "event", "capture", "record", "analytics", "screen", "breadcrumb",
  ]

  /// The stores whose keys the app chooses itself, and not a server, so that they appear in its code.
  private static let settings: [StoreKind] = [.preferences, .keyValue, .keychain]

  private let index: SourceIndex
  private let requests: RequestPaths
  private let entities: SourceEntities
  /// The string literals on lines that log, each with the hashes of its words. A literal is filed under one
  /// arbitrary hash of those, which is enough because a match must contain all its words.
  private let statements: [Int?: [(words: Set<Int>, literal: SourceIndex.CodeLine)]]

  package init(folder: String) throws {
    do { index = try SourceIndex(folder: folder) } catch {
      throw UsageError("cannot read the --source folder: \(error)")
    }
    guard !index.paths.isEmpty else {
      throw UsageError("the --source folder has no Swift, Objective-C, JavaScript, Dart or Kotlin files")
    }
    requests = RequestPaths(index)
    entities = SourceEntities(index)
    let logged = index.literals.flatMap { text, candidates in
      candidates.filter { text.count >= 8 && $0.contains(anyOf: Self.loggers) }.map {
        (text: text, literal: $0)
      }
    }
    let all = zip(Self.words(ofLiterals: logged.map(\.text)), logged).map { (words: $0, literal: $1.literal) }
    statements = Dictionary(grouping: all.filter { $0.words.count >= 2 }) { $0.words.first }
  }

  /// Returns the hashes of each literal's constant words, leaving out interpolations and format specifiers.
  private static func words(ofLiterals texts: [Bytes]) -> [Set<Int>] {
    let interpolation = CompiledRegex(#"\\\([^)]*\)+|\$\{[^}]*\}|\$\w+|%(?:\{\w+\})?[\d.l]*[@a-z]"#)
    let tokens = texts.map { text in
      let constant =
        LocationTemplate.masking((try? interpolation?.ranges(in: text)) ?? [], in: text) ?? text.string
      return LogLine.tokens(in: Bytes(utf8: constant.replacing(LocationTemplate.mask, with: " ")))
    }
    // Hash each distinct word once. Telling a fixed word from a logged value is slow, and most words repeat.
    let hashes = Dictionary(
      uniqueKeysWithValues: Set(tokens.joined()).map { ($0, StatementWords.Word($0)?.hash) })
    return tokens.map { Set($0.compactMap { hashes[$0] ?? nil }) }
  }

  package func locate(in report: inout Report) {
    for (position, finding) in report.findings.enumerated() {
      report.findings[position].source = lines(of: finding)
    }
  }

  /// Returns the source lines for a finding, or nil if it is only `info` or has no clear match.
  package func lines(of finding: Finding) -> [SourceLine]? {
    guard finding.severity > .info, let first = finding.occurrences.first else { return nil }
    // An SDK's keys and file names are not in the app's code, but the names of the events sent to it are.
    let found = events(of: finding) ?? (finding.sdk == nil ? lines(of: first, in: finding) : [])
    return (1...Self.mostLines).contains(found.count) ? found : nil
  }

  private func lines(of occurrence: Occurrence, in finding: Finding) -> [SourceLine] {
    if occurrence.statement != nil {
      return lineNamed(in: occurrence.excerpt ?? []) ?? statement(with: occurrence.wordHashes ?? [])
    }
    let steps = occurrence.structuredLocation.steps
    if let request = steps.first(where: { $0.kind == .request }) {
      return sortedLines(requests.literals(of: request.text))
    }
    if let table = steps.first(where: { $0.kind == .table }),
      case let found = entities.lines(ofTable: table.text, column: steps.first { $0.kind == .key }?.text),
      !found.isEmpty
    {
      return sortedLines(found)
    }
    return key(of: occurrence, in: finding) ?? file(of: occurrence)
  }

  /// Returns the lines that send the finding's first analytics events, or else the lines that declare their
  /// names.
  private func events(of finding: Finding) -> [SourceLine]? {
    let names = finding.occurrences.compactMap { occurrence -> Bytes? in
      guard let name = occurrence.eventName,
        !occurrence.structuredLocation.steps.contains(where: { $0.kind == .key && $0.text == name })
      else { return nil }
      return occurrence.eventNameWithoutType.map(Bytes.init(utf8:))
    }
    let found = names.uniqued().flatMap { name -> [SourceLine] in
      let candidates = index.literals[name] ?? []
      let sending = candidates.filter { line in Self.trackers.contains { line.code.lowered.find($0) != nil } }

      let matching = sending.isEmpty && Self.isDistinctive(name) ? candidates : sending
      return matching.count <= Self.mostLines ? sortedLines(matching) : []
    }
    return found.isEmpty ? nil : Array(found.prefix(Self.mostLines))
  }

  private func sortedLines(_ literals: [SourceIndex.CodeLine]) -> [SourceLine] {
    literals.sorted { ($0.file, $0.line) < ($1.file, $1.line) }.map(line)
  }

  private func line(_ literal: SourceIndex.CodeLine) -> SourceLine {
    SourceLine(path: index.paths[literal.file], line: literal.line)
  }

  /// Returns the line that a log message names itself, as in `Login.swift:88`, if only one file has that
  /// name.
  private func lineNamed(in excerpt: [String]) -> [SourceLine]? {
    let references = excerpt.flatMap { $0.split(separator: " ") }.map { $0.split(separator: ":") }
    guard let reference = references.first(where: { $0.count == 2 && $0[0].contains(".") }),
      let number = Int(reference[1]),
      case let paths = index.paths.filter({ ("/" + $0).hasSuffix("/" + reference[0]) }), paths.count == 1
    else { return nil }
    return [SourceLine(path: paths[0], line: number)]
  }

  /// Returns the lines whose literal shares the most words with a logged message. The literal must have at
  /// least half of the message's words, and no others.
  private func statement(with words: Set<Int>) -> [SourceLine] {
    let matching = words.flatMap { statements[$0] ?? [] }.filter {
      $0.words.isSubset(of: words) && $0.words.count * 2 >= words.count
    }
    let most = matching.map(\.words.count).max()
    return sortedLines(matching.filter { $0.words.count == most }.map(\.literal))
  }

  /// Returns the lines that use the occurrence's key in the preferences, a key-value store or the Keychain.
  /// Lines that write, such as `set(token, forKey: "auth_token")`, are preferred.
  private func key(of occurrence: Occurrence, in finding: Finding) -> [SourceLine]? {
    guard Self.settings.contains(where: finding.isStored(in:)),
      let key = occurrence.structuredLocation.steps.first(where: { $0.kind == .key }).map({
        Bytes(utf8: $0.text)
      }),
      let candidates = index.literals[key]
    else { return nil }
    // A plain word such as `token` appears all over the code, so it counts only on a line that mentions a
    // store.
    let matching =
      Self.isDistinctive(key) ? candidates : candidates.filter { $0.contains(anyOf: Self.stores) }
    let writing = matching.filter { $0.contains(anyOf: Self.writers) }
    return (writing.isEmpty ? matching : writing).map(line)
  }

  /// Returns whether a name is unlikely to appear by coincidence: it is long, and more than one plain word.
  private static func isDistinctive(_ name: Bytes) -> Bool {
    name.count >= 8 && name.dropFirst().contains { !$0.isLower }
  }

  /// Returns the lines that contain the name of the occurrence's file as a literal.
  private func file(of occurrence: Occurrence) -> [SourceLine] {
    let name = Bytes(utf8: String(occurrence.path.split(separator: "/").last ?? ""))
    guard name.holds(".") || name.count >= 8 && name.contains(where: { !$0.isLetter }) else { return [] }
    return (index.literals[name] ?? index.literals[Bytes(joining: ["/", name])] ?? []).map(line)
  }
}
