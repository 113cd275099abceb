import ResidueKit
import ResidueReporting

/// Holds all commands, and runs the one that the arguments name.
struct Program {
  let name: String
  let commands: [Command]
  let carvers: [any Carver]

  /// The first word of each command, such as `scan` or `device`, without duplicates.
  var firstWords: [String] { commands.map { $0.words[0] }.uniqued() }

  /// Returns the two-word commands whose first word is `group`. For `device`, those are `device list`,
  /// `device pull` and so on.
  func members(of group: String) -> [Command] { commands.filter { $0.words.dropLast() == [group] } }

  func command(startingWith arguments: [String]) -> Command? {
    commands.first { arguments.starts(with: $0.words) }
  }

  func run(_ arguments: [String]) throws -> Int32 {
    if let command = command(startingWith: arguments) {
      let rest = arguments.dropFirst(command.words.count)
      guard rest.prefix(while: { $0 != "--" }).contains(where: Self.asksForHelp) else {
        return try command.run(Invocation(of: command, in: self, arguments: rest))
      }
      try Console.print(HelpText(program: self).page(for: command))
    } else if arguments == ["--version"] {
      try Console.print("\(name) \(Tool().version)")
    } else if let last = arguments.last, Self.asksForHelp(last) {
      try Console.print(help(about: arguments.dropLast()))
    } else if arguments.isEmpty {
      Console.remark(HelpText(program: self).overview(of: commands))
      return ExitStatus.notAudited
    } else {
      throw unknownCommand(arguments)
    }
    return ExitStatus.passed
  }

  func help(about words: [String]) throws -> String {
    if let command = command(startingWith: words) { return HelpText(program: self).page(for: command) }
    let listed = words.first.map(members) ?? commands
    guard !listed.isEmpty, words.count < 2 else { throw unknownCommand(words) }
    return HelpText(program: self).overview(of: listed)
  }

  private static func asksForHelp(_ argument: String) -> Bool {
    argument == Option.help.name || argument == "-h"
  }

  /// Returns the error for an unknown command. It does not quote the word, which could be a misplaced secret.
  private func unknownCommand(_ words: [String]) -> CommandError {
    let group = members(of: words[0]).map { $0.words[1] }
    let nearest =
      group.isEmpty
      ? Suggestion.nearest(to: words[0], among: firstWords + ["--version", Option.help.name])
      : words.dropFirst().first.flatMap { Suggestion.nearest(to: $0, among: group) }.map {
        "\(words[0]) \($0)"
      }
    if let nearest { return CommandError("unknown command; did you mean '\(name) \(nearest)'?") }
    let choices = (group.isEmpty ? firstWords : group).joined(separator: ", ")
    return CommandError(
      "\(group.isEmpty ? "start with" : "\(words[0]) needs") one of these commands: \(choices)")
  }
}
