import Foundation
import ResidueModel

/// Runs a long job and follows its output. Foundation's `Process` would start threads, and a scan forks later.
package enum StreamingProcess {
  /// Where `name` is on `PATH`.
  package static func locate(_ name: String) -> String? {
    ProcessInfo.processInfo.environment["PATH"]?.split(separator: ":").map { "\($0)/\(name)" }
      .first { access($0, X_OK) == 0 }
  }

  /// Passes each line of output and errors to `receive`, and returns 0 if the program succeeded.
  /// A carriage return ends a line too, since that is how progress is redrawn.
  package static func run(
    _ program: String, _ arguments: [String], receive: (String) -> Void
  ) throws(FormatError) -> Int32 {
    var ends: [Int32] = [-1, -1]
    guard pipe(&ends) == 0 else { throw .system(errorNumber: errno) }
    let (child, failure) = spawn([program] + arguments, pipe: ends)
    close(ends[1])
    defer { close(ends[0]) }
    guard failure == 0 else {
      throw .system("cannot run \(program): \(FormatError.system(errorNumber: failure))")
    }
    var line: [UInt8] = []
    var buffer = [UInt8](repeating: 0, count: 4096)
    while case let count = read(ends[0], &buffer, 4096), count > 0 || (count < 0 && errno == EINTR) {
      for byte in buffer.prefix(max(count, 0)) {
        if byte == 0x0A || byte == 0x0D {
          receive(String(decoding: line, as: UTF8.self))
          line.removeAll()
        } else if line.count < 4096 {
          line.append(byte)
        }
      }
    }
    var status: Int32 = -1
    while waitpid(child, &status, 0) < 0, errno == EINTR {}
    return status
  }

  private static func spawn(_ command: [String], pipe ends: [Int32]) -> (child: pid_t, failure: Int32) {
    #if canImport(Darwin)
      var actions: posix_spawn_file_actions_t?
    #else
      var actions = posix_spawn_file_actions_t()
    #endif
    posix_spawn_file_actions_init(&actions)
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0)
    for stream in [STDOUT_FILENO, STDERR_FILENO] {
      posix_spawn_file_actions_adddup2(&actions, ends[1], stream)
    }
    for end in ends { posix_spawn_file_actions_addclose(&actions, end) }
    let words = command.map { strdup($0) } + [nil]
    let variables = ProcessInfo.processInfo.environment.map { strdup("\($0)=\($1)") } + [nil]
    defer {
      for text in words + variables { free(text) }
      posix_spawn_file_actions_destroy(&actions)
    }
    var child: pid_t = 0
    let failure = posix_spawn(&child, command[0], &actions, nil, words, variables)
    return (child, failure)
  }
}
