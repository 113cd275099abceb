import ResidueDetection
import ResidueModel

/// Finds where a finding's log statement, key or file name is written in the app's code. A doubtful line is none.
package struct SourceLocator {
  private static let mostLines: Int = 3
  private static let loggers: [Bytes] = ["log", "Log", "print", "Print", "console."]
  private static let writers: [Bytes] = [
    "set(", "setObject", "setValue", "setItem", "setString", "put(", "putString", "write", "] = ",
  ]
  private static let stores: [Bytes] = ["efaults", "Storage", "storage", "prefs", "mmkv", "eychain"]
  /// Their keys are the app's own, and no server's.
  private static let settings: [StoreKind] = [.preferences, .keyValue, .keychain]

  private let index: SourceIndex
  /// The hashes of each logged literal's words, filed under one of them.
  private let statements: [Int?: [(words: Set<Int>, literal: SourceIndex.Literal)]]

  package init(folder: String) throws {
    do { index = try SourceIndex(folder: folder) } catch {
      throw UsageError("cannot read the --source folder: \(error)")
    }
    guard !index.paths.isEmpty else {
      throw UsageError("the --source folder has no Swift, Objective-C, JavaScript, Dart or Kotlin")
    }
    let logged = index.literals.flatMap { text, places in
      places.filter { place in text.count >= 8 && Self.loggers.contains { place.code.find($0) != nil } }.map {
        (text: text, literal: $0)
      }
    }
    let all = zip(Self.words(ofLiterals: logged.map(\.text)), logged).map { (words: $0, literal: $1.literal) }
    statements = Dictionary(grouping: all.filter { $0.words.count >= 2 }) { $0.words.first }
  }

  /// The hashes of each literal's constant words, without what it interpolates.
  private static func words(ofLiterals texts: [Bytes]) -> [Set<Int>] {
    let interpolation = Pattern(#"\\\([^)]*\)+|\$\{[^}]*\}|\$\w+|%(?:\{\w+\})?[\d.l]*[@a-z]"#)
    let tokens = texts.map { text in
      let constant =
        PlaceTemplate.masking((try? interpolation?.ranges(in: text)) ?? [], in: text) ?? text.string
      return LogLine.tokens(in: Bytes(utf8: constant.replacing(PlaceTemplate.mask, with: " ")))
    }
    // An app's statements share most of their words, and judging one is slow.
    let hashes = Dictionary(
      uniqueKeysWithValues: Set(tokens.joined()).map { ($0, StatementWords.Word($0)?.hash) })
    return tokens.map { Set($0.compactMap { hashes[$0] ?? nil }) }
  }

  package func locate(in report: inout Report) {
    for (position, finding) in report.findings.enumerated() {
      report.findings[position].source = lines(of: finding)
    }
  }

  package func lines(of finding: Finding) -> [SourceLine]? {
    guard finding.severity > .info, finding.sdk == nil, let first = finding.occurrences.first else {
      return nil
    }
    let found =
      first.statement.map { _ in named(in: first.excerpt ?? []) ?? statement(with: first.wordHashes ?? []) }
      ?? key(of: first, in: finding) ?? file(of: first)
    return (1...Self.mostLines).contains(found.count) ? found : nil
  }

  private func line(_ literal: SourceIndex.Literal) -> SourceLine {
    SourceLine(path: index.paths[literal.file], line: literal.line)
  }

  /// Many loggers print `Login.swift:88`.
  private func named(in excerpt: [String]) -> [SourceLine]? {
    let references = excerpt.flatMap { $0.split(separator: " ") }.map { $0.split(separator: ":") }
    guard let reference = references.first(where: { $0.count == 2 && $0[0].contains(".") }),
      let number = Int(reference[1]),
      case let paths = index.paths.filter({ ("/" + $0).hasSuffix("/" + reference[0]) }), paths.count == 1
    else { return nil }
    return [SourceLine(path: paths[0], line: number)]
  }

  /// The literal that explains most of the statement's words, and at least half of them.
  private func statement(with words: Set<Int>) -> [SourceLine] {
    let fitting = words.flatMap { statements[$0] ?? [] }.filter {
      $0.words.isSubset(of: words) && $0.words.count * 2 >= words.count
    }
    let most = fitting.map(\.words.count).max()
    return fitting.filter { $0.words.count == most }.map(\.literal).sorted {
      ($0.file, $0.line) < ($1.file, $1.line)
    }.map(line)
  }

  private func key(of occurrence: Occurrence, in finding: Finding) -> [SourceLine]? {
    guard Self.settings.contains(where: finding.lies(in:)),
      let key = occurrence.place.steps.first(where: { $0.kind == .key }).map({ Bytes(utf8: $0.text) }),
      let places = index.literals[key]
    else { return nil }
    // A plain word such as `token` is written in many places for many reasons.
    let isDistinct = key.count >= 8 && key.dropFirst().contains { !$0.isLower }
    let fitting = places.filter { place in isDistinct || Self.stores.contains { place.code.find($0) != nil } }
    let writing = fitting.filter { place in Self.writers.contains { place.code.find($0) != nil } }
    return (writing.isEmpty ? fitting : writing).map(line)
  }

  private func file(of occurrence: Occurrence) -> [SourceLine] {
    let name = Bytes(utf8: String(occurrence.path.split(separator: "/").last ?? ""))
    guard name.holds(".") || name.count >= 8 && name.contains(where: { !$0.isLetter }) else { return [] }
    return (index.literals[name] ?? index.literals[Bytes(joining: ["/", name])] ?? []).map(line)
  }
}
