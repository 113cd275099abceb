import ResidueEssentials
import ResidueFormats
import ResidueKit
import ResiduePlatform

/// The entry point of the `residue` command. Call it from your own executable to add carvers.
///
/// ```swift
/// import ResidueCommand
///
/// CommandLineTool.main(carvers: [NotebookCarver()])
/// ```
public enum CommandLineTool {
  /// Runs the command that the process's arguments name, and exits with its status.
  ///
  /// Every command is included except `device` and `simulator`, so libimobiledevice is not needed.
  ///
  /// Call this method before anything starts a thread, because a scan forks its workers. On macOS, a scan starts
  /// the program again for each worker instead.
  ///
  /// - Parameter carvers: Carvers to run as well as the built-in ones.
  public static func main(carvers: [any Carver] = []) -> Never { main(carvers: carvers, adding: []) }

  package static func main(carvers: [any Carver], adding commands: [Command]) -> Never {
    StandardStream.fillClosedStreams()
    // With SIGXFSZ ignored, a write past `ulimit -f` fails with an error instead of killing the process.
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

  /// Returns the error's message, with whatever follows `=` in any argument hidden. If a user types
  /// `pin=4821` where a path belongs, the "no such file" error shows `pin=…`.
  private static func line(for error: any Error, arguments: [String]) -> String {
    let values = arguments.flatMap { argument in
      argument.indices.filter { argument[$0] == "=" }.map { String(argument[$0...]) }
    }
    return values.filter { $0 != "=" }.sorted { $0.count > $1.count }
      .reduce(String(describing: error)) { $0.replacing($1, with: "=…") }
      .withVisibleControls
  }
}
