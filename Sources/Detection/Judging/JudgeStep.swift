import ResidueModel

/// A condition that prevents something from being reported. The initialiser requires a reason, which serves
/// only as documentation.
struct Veto<Subject>: Sendable {
  let applies: @Sendable (Subject) -> Bool

  init(_ reason: StaticString, when applies: @escaping @Sendable (Subject) -> Bool) { self.applies = applies }
}

extension Array {
  /// Returns whether none of the vetoes applies to `subject`.
  func allow<Subject>(_ subject: Subject) -> Bool where Element == Veto<Subject> {
    !contains { $0.applies(subject) }
  }
}

/// One of ``Judge``'s steps, which transforms a file's matches. Every kind of step requires a reason, so that
/// the lists document themselves.
struct JudgeStep<Scope>: Sendable {
  typealias Test = @Sendable (Match, Scope) -> Bool

  let apply: @Sendable ([Match], Scope, Detector) -> [Match]

  static func drop(_ reason: StaticString, when test: @escaping Test) -> JudgeStep {
    JudgeStep { matches, scope, _ in matches.filter { !test($0, scope) } }
  }

  /// Returns a step that reports a match under the rule `id` if `test` is true for it. `reason` becomes the
  /// finding's detail.
  static func lower(to id: RuleID, _ reason: String, when test: @escaping Test) -> JudgeStep {
    JudgeStep { matches, scope, detector in
      guard let rule = detector.index(of: id) else { return matches }
      return matches.map {
        test($0, scope) ? $0.withRuling(Assessment(rule: rule, ceiling: $0.ceiling, detail: reason)) : $0
      }
    }
  }

  /// Returns a step that reassesses each match for which `ruling` returns an assessment.
  static func reassess(_ reason: StaticString, _ ruling: @escaping @Sendable (Match, Scope) -> Assessment?)
    -> JudgeStep
  {
    JudgeStep { matches, scope, _ in matches.map { ruling($0, scope).map($0.withRuling) ?? $0 } }
  }

  static func add(_ reason: StaticString, _ more: @escaping @Sendable (Scope) -> [Match]) -> JudgeStep {
    JudgeStep { matches, scope, _ in matches + more(scope) }
  }
}

/// Applies the lists in `Judge.swift`.
extension Judge {
  /// A search that sees values without the keys and records around them.
  enum ContextFreeSearch { case number, fileName, bytesAroundRecords }

  static func keep(_ matches: [Match], from search: ContextFreeSearch, by detector: Detector) -> [Match] {
    matches.filter { contextFreeSearches.allow((search, detector.rules[$0.rule], $0)) }
  }

  static func judgeFile(_ scope: FileScope) -> [Match] {
    file.reduce(scope.matchesWithColumnRules) { $1.apply($0, scope, scope.detector) }
      + scope.columns.filter { columns.allow(($0, scope)) }.flatMap(\.matches)
  }

  /// Applies the steps of ``app`` in order, and returns the scope's files with their remaining matches.
  package static func judgeApp(_ scope: AppScope) -> [FileMatches] {
    for step in app {
      scope.files = scope.files.map { file in
        var judged = file
        judged.matches = step.apply(file.matches, FileInApp(file: file, app: scope), scope.detector)
        return judged
      }
    }
    return scope.files
  }
}
