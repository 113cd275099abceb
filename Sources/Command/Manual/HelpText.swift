/// What `--help` prints.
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
    [
      "Usage: \(program.name) \(command.usage)",
      layout.paragraph("\(command.summary) \(command.details)"),
      "Options:\n" + layout.definitions(command.options.map { ($0.synopsis, $0.explanation) }),
      examples(command.examples),
    ].joined(separator: "\n\n")
  }

  private func examples(_ lines: [String]) -> String {
    "Examples:" + lines.map { "\n  \(program.name) \($0)" }.joined()
  }
}
