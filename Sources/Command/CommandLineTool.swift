import ResidueEssentials
import ResidueFormats
import ResidueKit
import ResiduePlatform

/// The `residue` command, for a package that builds its own with more carvers.
///
/// ```swift
/// import ResidueCommand
///
/// CommandLineTool.main(carvers: [NotebookCarver()])
/// ```
public enum CommandLineTool {
  /// Runs the command that the process's arguments name, and exits with its status.
  ///
  /// Every command is there except `device` and `simulator`, so libimobiledevice is not needed. A scan's workers
  /// are forked, or on macOS this program started again: call this first, before anything starts a thread.
  ///
  /// - Parameter carvers: Carvers to run as well as the built-in ones.
  public static func main(carvers: [any Carver] = []) -> Never { main(carvers: carvers, adding: []) }

  package static func main(carvers: [any Carver], adding commands: [Command]) -> Never {
    StandardStream.fillClosedStreams()
    // Past a limit on file size, a write then fails and is reported.
    signal(SIGXFSZ, SIG_IGN)
    CryptoLibrary.ignoreSystemConfiguration()
    Scan.serveIfWorker(carvers: carvers)
    let arguments = Array(CommandLine.arguments.dropFirst())
    let program = Program(
      name: CommandLine.arguments.first?.split(separator: "/").last.map(String.init) ?? "residue",
      commands: Command.auditing + commands + Command.reference, carvers: carvers)
    do {
      exit(try program.run(arguments))
    } catch {
      Console.remark("\(program.name): \(line(for: error, arguments: arguments))")
      exit(ExitStatus.notAudited)
    }
  }

  /// A `LABEL=VALUE` that was typed where a path belongs must not come back in "no such file".
  private static func line(for error: any Error, arguments: [String]) -> String {
    let values = arguments.flatMap { argument in
      argument.indices.filter { argument[$0] == "=" }.map { String(argument[$0...]) }
    }
    return values.filter { $0 != "=" }.sorted { $0.count > $1.count }
      .reduce(String(describing: error)) { $0.replacing($1, with: "=…") }
      .withVisibleControls
  }
}
