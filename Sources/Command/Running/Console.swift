import ResidueEssentials
import ResidueModel
import ResiduePlatform
import ResidueReporting

/// Prints results to standard output, and remarks and errors to standard error.
package enum Console {
  package static func print(_ text: String) throws {
    do {
      try StandardStream.output.write(line(text))
    } catch {
      throw CommandError("cannot write to standard output: \(error)")
    }
  }

  package static func remark(_ text: String) { try? StandardStream.error.write(line(text)) }

  static var style: TerminalStyle {
    let wantsColor = ProcessInfo.processInfo.environment[EnvironmentVariable.noColor, default: ""].isEmpty
    return TerminalStyle(
      color: wantsColor && StandardStream.output.isTerminal, width: StandardStream.output.width ?? 100)
  }

  private static func line(_ text: String) -> String {
    (text.utf8.last == 0x0A ? text : text + "\n").withoutCICommands
  }
}

extension Int {
  /// Returns the number with its noun, as in `1 file` or `2 files`.
  package func counting(_ noun: String) -> String { "\(self) \(noun)\(self == 1 ? "" : "s")" }
}
