import ResidueDetection
import ResidueModel

/// The texts that explain an issue and how to fix it. ``impact`` and ``fix`` are short summaries for a
/// client, and ``reasons`` and ``fixes`` have the full advice.
extension ReportIssue {
  static let adviceForIOS: String =
    "iOS itself stores this data, so no app can change that. A strong passcode and encrypted backups protect it."
  private static let mostSentences: Int = 3
  private static let mostHarms: Int = 3

  /// Why each kind of data in the store matters.
  var reasons: [String] { kinds.map(\.why).filter { !$0.isEmpty } }

  /// All paragraphs of advice, without duplicates. A finding's `fix` has advice about its store and then one
  /// paragraph about its kind of data. Here too, all advice about the store comes first.
  var fixes: [String] {
    guard !belongsToIOS else { return [Self.adviceForIOS] }
    let all = (findings.prefix(1) + kinds).map(\.fix)
    let ordered = (all.flatMap { $0.dropLast() } + all.compactMap(\.last)).uniqued()
    return ordered.filter { fix in !ordered.contains { $0 != fix && $0.hasSuffix(fix) } }
  }

  /// The issue's impact in at most three sentences, such as "Whoever reads this data could sign in with the
  /// password and read private conversations."
  var impact: String {
    let worst = findings[0]
    guard severity > .info || worst.builtInRule?.severity == .info else {
      return "This is listed for information, and is not rated as a risk."
    }
    func harms(of findings: [Finding]) -> [String] { findings.compactMap { $0.builtInRule?.harm }.uniqued() }
    let counted = severity > .info ? rated : []
    let sure = harms(of: counted.filter { $0.guess != true })
    let guessed = harms(of: counted.filter { $0.guess == true }).filter { !sure.contains($0) }
    var sentences: [String] = []
    if !sure.isEmpty {
      sentences.append("Whoever reads this data could \(Array(sure.prefix(Self.mostHarms)).asList).")
    }
    if !guessed.isEmpty {
      let reader = sure.isEmpty ? "whoever reads this data could" : "they could also"
      sentences.append(
        "If the scan's guess is right, \(reader) \(Array(guessed.prefix(Self.mostHarms)).asList).")
    }
    if severity == .info || worst.builtInRule?.harm == nil {
      sentences.insert(contentsOf: worst.why.sentences.prefix(Self.mostSentences - sentences.count), at: 0)
    }
    if !rated.contains(where: \.isLive) { sentences.append("The data was deleted, but is still on disk.") }
    // Serious findings about the store itself, such as a lack of data protection, add to the impact.
    sentences += rated.dropFirst().filter { $0.severity >= .medium && $0.builtInRule?.harm == nil }
      .compactMap(\.why.sentences.first)
    return sentences.uniqued().prefix(Self.mostSentences).joined(separator: " ")
  }

  /// The issue's fix as at most three instructions. The first secures the store, the second deals with its
  /// most sensitive data, and the third removes deleted data or deals with the next kind of data.
  private var fixSteps: [String] {
    guard !belongsToIOS else { return [Self.adviceForIOS] }
    let isGuess = findings[0].guess == true
    let advised = rated.filter { isGuess || $0.guess != true }.firstOfEach(by: \.fix)
    guard let worst = advised.first else { return [] }
    // Advice about an SDK covers only that SDK's records, so it is included only if the worst finding is one
    // of them.
    let forStore = advised.filter { $0.sdk == nil || $0.sdk == worst.sdk }.flatMap(\.stepsForStore)
    let first = Array(worst.stepsForStore.prefix(1)) + [worst.stepForData].compactMap(\.self)
    // Data that survives a logout must be deleted, so advice on how to store it safely does not apply.
    let all =
      isOfLogout
      ? advised.flatMap(\.fix).filter { !$0.hasSuffix(" wrote this.") }.compactMap(Instruction.first)
      : first + forStore + advised.compactMap(\.stepForData)
    var steps = Array(all.uniqued().prefix(Self.mostSentences))
    if isGuess, severity > .info, let step = steps.first {
      steps[0] = "If the guess is right, \(step.asClause)"
    }
    return steps
  }

  var fix: String { fixSteps.joined(separator: " ") }

  /// The one instruction that the terminal prints. If a server's API key leaked, the instruction is to revoke
  /// it, because removing the key from the app does not undo the leak.
  var shortFix: String {
    let serverKey = rated.first { $0.guess != true && $0.builtInRule?.findsServerKeys == true }
    return (belongsToIOS ? nil : serverKey?.stepForData) ?? fixSteps.first ?? ""
  }
}

extension Finding {
  fileprivate var builtInRule: Rule? { Rule.builtIn(ruleID) }

  /// The first instruction from each paragraph of ``fix`` that is about the store or its SDK.
  fileprivate var stepsForStore: [String] {
    fix.dropLast().compactMap { paragraph in
      guard let sdk, paragraph.hasPrefix("\(sdk) wrote this.") else {
        return Instruction.first(in: paragraph)
      }
      let remedy = paragraph.sentences.dropFirst().joined(separator: " ")
      return Instruction.first(in: remedy).map { "In \(sdk), \($0.asClause)" }
    }
  }

  /// One instruction for the finding's kind of data. A built-in rule's current advice takes precedence over
  /// the text in a stored report.
  fileprivate var stepForData: String? { (builtInRule?.fix ?? fix.last).flatMap(Instruction.first) }
}
