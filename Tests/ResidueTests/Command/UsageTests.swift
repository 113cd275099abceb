import Foundation
import ResidueModel
import Testing

@testable import ResidueCommand

@Suite struct CommandUsageTests {
  private let residue: CommandRunner

  init() throws { residue = try CommandRunner() }

  @Test(arguments: [
    (["scan"], "needs PATH"), (["scan", "x", "--jsno", "y"], "did you mean --json?"),
    (["sacn", "x"], "did you mean 'residue scan'?"),
    (["device", "pul"], "did you mean 'residue device pull'?"),
    (["device"], "list, apps, pull, backup, log"),
    (["scan", "x", "--json", "--html", "y"], "--json needs FILE"),
    (["scan", "x", "--jobs=0"], "from 1 to 256"), (["scan", "x", "--fail-on", "severe"], "critical, never"),
    (["scan", "x", "--reveal=no"], "takes no value"), (["scan", "x", "--json=a", "--json=b"], "twice"),
    (["scan", "x", "--out", "y"], "scan does not take --out"), (["extract", "x"], "needs --out FOLDER"),
    (["scan", "x", "--map-app", "a=b"], "needs --baseline"),
    (["diff", "a", "b", "--map-app", "c"], "two bundle ids"),
    (["scan", "x", "--json", "-", "--sarif", "-"], "only one"), (["rules", "canry"], "did you mean canary?"),
    (["device", "pull", "--app", "a", "--out", "b", "--html", "c"], "--html needs --scan"),
  ])
  func namesTheMistake(arguments: [String], message: String) throws {
    let outcome = try residue.run([CommandRunner.executable] + arguments)
    #expect(outcome.isRefusal(saying: message), "\(outcome)")
  }

  @Test(arguments: [
    ["scan", "x", "--canry", "a=hunter2"], ["scan", "x", "--canry=a=hunter2"],
    ["scan", "x", "--canary", "hunter2"],
    ["scan", "x", "--canary", "a=two", "hunter2"], ["scan", "x", "--canary", "a=two", "-hunter2"],
    ["scan", "x", "--canaries", "a=hunter2"], ["scan", "a=hunter2"], ["scan", "x", "--password", "hunter2"],
    ["scan", "x", "--password-file", "hunter2"], ["--canary=a=hunter2", "scan"],
    ["scan", "x", "--config=a=hunter2"],
  ])
  func neverRepeatsAMisplacedSecret(arguments: [String]) throws {
    let outcome = try residue.run([CommandRunner.executable] + arguments)
    #expect(outcome.isRefusal(saying: "residue: "), "\(outcome)")
    #expect(!outcome.errors.contains("hunter2"), "\(outcome)")
  }

  @Test func everyCommandHasHelpWhoseExamplesParse() throws {
    let program = Program(name: "residue", commands: Command.auditing + Command.reference, carvers: [])
    let overview = try residue("--help").output
    for command in program.commands {
      let page = try program.help(about: command.words)
      #expect(overview.contains(command.summary))
      #expect(command.options.allSatisfy { page.contains($0.synopsis) })
      #expect(!command.examples.isEmpty)
      for example in command.examples {
        let words = example.split(separator: " ").map(String.init).prefix { $0 != ">" }
        _ = try Invocation(of: command, in: program, arguments: words.dropFirst())
      }
    }
    #expect(try residue("device", "pull", "-h").output.contains("residue device pull --app com.example.bank"))
    #expect(try residue("--version").output == "residue \(Tool().version)\n")
  }

  @Test func theHelpListsOptionsUnderTheJobThatNeedsThem() throws {
    let sections = try residue("scan", "--help").output.components(separatedBy: "\n\n")
    let comparing = try #require(sections.first { $0.hasPrefix("To compare builds:") })
    #expect(comparing.contains("--baseline REPORT"))
    #expect(!comparing.contains("--canaries"))
    #expect(!sections.contains { $0.hasPrefix("Options:") })
  }

  @Test func listsRulesAndCarvers() throws {
    #expect(try residue("rules").output.contains("realm.unencrypted"))
    #expect(try residue("rules", "realm.unencrypted").output.contains("Fix:"))
    #expect(try residue("carvers").output.contains("url-cache"))
  }

  @Test(arguments: [
    ("di", "diff"), ("device pu", "pull"), ("scan x --sar", "--sarif"), ("scan --fail-on cr", "critical"),
    ("device log --sec", "--seconds"), ("completions z", "zsh"),
  ])
  func completes(line: String, expected: String) throws {
    try residue.scratch.write("bash", text: try residue("completions", "bash").output)
    let script = """
      . ./bash; COMP_WORDS=(residue \(line)); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _residue; echo "${COMPREPLY[@]}"
      """
    #expect(try residue.run(["bash", "-c", script]).output == expected + "\n")
  }

  @Test(.enabled(if: CommandRunner.isInstalled("fish")))
  func completesInFish() throws {
    try residue.scratch.write("fish", text: try residue("completions", "fish").output)
    let script = "source fish; complete -C 'residue device pu'; complete -C 'residue scan --fail-on cr'"
    let offers = try residue.run(["fish", "--no-config", "-c", script]).output.split(separator: "\n")
    #expect(offers.map { $0.prefix { $0 != "\t" } } == ["pull", "critical"])
  }

  @Test(.enabled(if: CommandRunner.isInstalled("zsh")))
  func zshAcceptsItsScript() throws {
    try residue.scratch.write("zsh", text: try residue("completions", "zsh").output)
    let script = "autoload compinit; compinit -u -D; . ./zsh; echo $_comps[residue]"
    #expect(try residue.run(["zsh", "-f", "-c", script]).output == "_residue\n")
  }

  @Test(.enabled(if: CommandRunner.isInstalled("groff")))
  func theManPageRendersWithoutWarnings() throws {
    try residue.scratch.write("residue.1", text: try residue("man").output)
    let page = try residue.run(["groff", "-man", "-ww", "-Tascii", "-P-cbou", "residue.1"])
    #expect(page.errors == "")
    #expect(page.output.contains("--password-file FILE"))
    #expect(page.output.contains("device pull"))
  }
}
