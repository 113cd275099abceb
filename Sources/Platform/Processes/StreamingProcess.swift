import ResidueEssentials
import ResidueModel

/// Runs a long job and follows its output. It starts no thread, since a scan may fork later.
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
    var status: Int32 = -1
    while waitpid(child, &status, 0) < 0, errno == EINTR {}
    return status
  }
}
