import ResidueEssentials
import ResidueKit

/// Renders the manual page in roff, the format that `man` reads.
enum ManualPage {
  static func render(_ program: Program) -> String {
    let name = escaped(program.name)
    var lines = [
      ".TH \(name.uppercased()) 1 \"\" \"\(name) \(Tool().version)\" \"User Commands\"",
      ".SH NAME", "\(name) \\- \(HelpText.tagline)", ".SH SYNOPSIS", ".nf",
    ]
    lines += program.commands.map { "\\fB\(name)\\fR \(escaped($0.usage))" } + [".fi", ".SH COMMANDS"]
    for command in program.commands {
      lines += [".SS \(escaped(command.name))", escaped("\(command.summary) \(command.details)")]
      let options = OptionGroup.groups(of: command).flatMap(\.options).filter { $0 != .help }
      lines += list(options.map { ($0.synopsis, $0.explanation) })
      lines += [".PP", "Examples:", ".RS", ".nf"] + command.examples.map { "\(name) \(escaped($0))" }
      lines += [".fi", ".RE"]
    }
    lines += [".SH EXIT STATUS"] + list(ExitStatus.meanings)
    lines += [".SH ENVIRONMENT"] + list(EnvironmentVariable.meanings)
    return lines.joined(separator: "\n")
  }

  private static func list(_ entries: [(term: String, text: String)]) -> [String] {
    entries.flatMap { [".TP", "\\fB\(escaped($0.term))\\fR", escaped($0.text)] }
  }

  /// Keeps dashes and quotes as they are typed, so that an example can be pasted into a shell.
  private static func escaped(_ text: String) -> String {
    let plain = [("\\", "\\e"), ("-", "\\-"), ("'", "\\(aq"), ("~", "\\(ti")].reduce(text) {
      $0.replacing($1.0, with: $1.1)
    }
    return plain.hasPrefix(".") ? "\\&" + plain : plain
  }
}
