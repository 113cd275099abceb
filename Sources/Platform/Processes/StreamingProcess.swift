import ResidueEssentials
import ResidueModel

/// Runs a long-running program and streams its output. It starts no thread, because a scan may fork later,
/// and forking is unsafe once there are threads.
package enum StreamingProcess {
  /// Returns the path of the executable `name` on `PATH`, or nil if there is none.
  package static func locate(_ name: String) -> String? {
    ProcessInfo.processInfo.environment["PATH"]?.split(separator: ":").map { "\($0)/\(name)" }
      .first { access($0, X_OK) == 0 }
  }

  /// Runs a program, passing each line of its standard output and error to `receive`. Returns 0 if it
  /// succeeded. A carriage return also ends a line, since programs use it to redraw their progress.
  package static func run(
    _ program: String, _ arguments: [String], receive: (String) -> Void
  ) throws(FormatError) -> Int32 {
    guard let output = privatePipe() else { throw .system(errorNumber: errno) }
    let (child, failure) = spawn([program] + arguments, descriptors: [nil, output.writing, output.writing])
    close(output.writing)
    defer { close(output.reading) }
    guard failure == 0 else {
      throw .system("cannot run \(program): \(FormatError.system(errorNumber: failure))")
    }
    var line: [UInt8] = []
    var buffer = [UInt8](repeating: 0, count: 4096)
    while case let count = read(output.reading, &buffer, 4096), count > 0 || (count < 0 && errno == EINTR) {
      for byte in buffer.prefix(max(count, 0)) {
        if byte == 0x0A || byte == 0x0D {
          receive(String(decoding: line, as: UTF8.self))
          line.removeAll()
        } else if line.count < 4096 {
          line.append(byte)
        }
      }
    }
    if !line.isEmpty { receive(String(decoding: line, as: UTF8.self)) }
    return waitForExit(of: child)
  }
}
