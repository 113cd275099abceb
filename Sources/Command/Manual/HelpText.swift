/// Renders the output of `--help`, for the whole program or for one command.
struct HelpText {
  static let tagline: String = "shows what an iOS app left on disk"

  let program: Program
  private let layout: TextLayout = .init()

  func overview(of commands: [Command]) -> String {
    [
      "\(program.name) \(Self.tagline).",
      "Usage: \(program.name) COMMAND [options]\n       \(program.name) --version",
      "Commands:\n" + layout.definitions(commands.map { ($0.name, $0.summary) }),
      examples(commands.prefix(4).compactMap(\.examples.first)),
      "Exit status:\n" + layout.definitions(ExitStatus.meanings),
      "Environment:\n" + layout.definitions(EnvironmentVariable.meanings),
      "'\(program.name) COMMAND --help' lists a command's options.",
    ].joined(separator: "\n\n")
  }

  func page(for command: Command) -> String {
    let groups = OptionGroup.groups(of: command).map { group in
      "\(group.heading):\n" + layout.definitions(group.options.map { ($0.synopsis, $0.explanation) })
    }
    let introduction = [
      "Usage: \(program.name) \(command.usage)", layout.paragraph("\(command.summary) \(command.details)"),
      examples(command.examples),
    ]
    return (introduction + groups).joined(separator: "\n\n")
  }

  private func examples(_ lines: [String]) -> String {
    "Examples:" + lines.map { "\n  \(program.name) \($0)" }.joined()
  }
}
