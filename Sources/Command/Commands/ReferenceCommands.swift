import ResidueKit

extension Command {
  static let rules: Command = .init(
    "rules", summary: "List the rules, or explain one.",
    details: "The list includes your own rules from the configuration.",
    operands: Operands(synopsis: "[ID]", count: 0...1, kind: .text), options: [.config],
    examples: ["rules", "rules realm.unencrypted"],
    run: printing { invocation in
      let rules = try ScanSettings(invocation, evidence: []).withScan(of: ".", \.allRules)
      guard let id = invocation.operands.first else {
        return TextLayout().table(
          ["ID", "SEVERITY", "TITLE"], rules.map { [$0.id, $0.severity.rawValue, $0.title] })
      }
      guard let rule = rules.first(where: { $0.id == id }) else {
        let hint = Suggestion.nearest(to: id, among: rules.map(\.id)).map { "did you mean \($0)?" }
        throw CommandError(
          "there is no such rule; " + (hint ?? "'\(invocation.program.name) rules' lists them"))
      }
      return explanation(of: rule)
    })

  static let carvers: Command = .init(
    "carvers", summary: "List the carvers, which each read one kind of file.",
    details: "A file that no carver reads is still decoded and searched as text and bytes.",
    examples: ["carvers"],
    run: printing { invocation in
      let carvers = try ScanSettings(invocation, evidence: []).withScan(of: ".", \.allCarvers)
      return TextLayout().table(["ID", "READS"], carvers.map { [$0.id, $0.summary] })
    })

  static let completions: Command = .init(
    "completions", summary: "Print a shell's completion script.", details: "SHELL is bash, zsh or fish.",
    operands: Operands(
      synopsis: "SHELL", count: 1...1, kind: .choice(CompletionScript.Shell.allCases.map(\.rawValue))),
    examples: [
      "completions bash > ~/.local/share/bash-completion/completions/residue",
      "completions zsh > \"${fpath[1]}/_residue\"",
      "completions fish > ~/.config/fish/completions/residue.fish",
    ],
    run: printing { CompletionScript($0.program).render(for: .init(rawValue: $0.operands[0]) ?? .bash) })

  static let man: Command = .init(
    "man", summary: "Print the manual page.", details: "The output is in roff, the format that man reads.",
    examples: ["man > /usr/local/share/man/man1/residue.1"], run: printing { ManualPage.render($0.program) })

  static let help: Command = .init(
    "help", summary: "Explain a command.", details: "With no command, list them all.",
    operands: Operands(synopsis: "[COMMAND]", count: 0...2, kind: .text), examples: ["help scan"],
    run: printing { try $0.program.help(about: $0.operands) })

  /// Returns a `run` closure that prints the result of `text` and exits with 0.
  package static func printing(
    _ text: @escaping @Sendable (Invocation) throws -> String
  ) -> @Sendable (Invocation) throws -> Int32 {
    { invocation in
      try Console.print(text(invocation))
      return ExitStatus.passed
    }
  }

  private static func explanation(of rule: Rule) -> String {
    let layout = TextLayout()
    let sections = [
      ("Why it matters", [rule.why]), ("Fix", [rule.fix]),
      ("References", [rule.references.joined(separator: ", ")]),
      ("Matches", rule.examples), ("Does not match", rule.counterexamples),
    ]
    return sections.filter { !$0.1.joined().isEmpty }
      .reduce("\(rule.id) (\(rule.severity.rawValue)): \(rule.title)".withVisibleControls) { text, section in
        text + "\n\n\(section.0):" + section.1.map { "\n  " + layout.paragraph($0, indent: 2) }.joined()
      }
  }
}
