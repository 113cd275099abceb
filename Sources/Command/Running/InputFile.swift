import ResidueEssentials
import ResidueKit
import ResiduePlatform

/// A file that the user names, which may be a pipe such as `<(pass show backup)`.
enum InputFile {
  /// Reads up to `limit` bytes. Errors use `name` instead of the path, because a user may have typed the
  /// password itself where the path of its file belongs.
  static func read(_ path: String, called name: String, upTo limit: Int) throws -> Bytes {
    guard let file = fopen(path, "rb") else { throw failure(name) }
    defer { fclose(file) }
    var parts: [Bytes] = []
    var left = limit
    while left > 0, feof(file) == 0 {
      let part = Bytes(capacity: min(left, 1 << 20)) { fread($0.baseAddress, 1, $0.count, file) }
      guard ferror(file) == 0 else { throw failure(name) }
      parts.append(part)
      left -= part.count
    }
    return Bytes(joining: parts)
  }

  /// Reads and parses a small file of secrets. `setting` is the option or configuration key that named the file.
  static func parse<Result>(_ path: String, of setting: String, _ parse: (Bytes) throws -> Result) throws
    -> Result
  {
    let name = "the \(setting) file"
    let limit = 16 << 20
    let bytes = try read(path, called: name, upTo: limit)
    guard bytes.count < limit else { throw CommandError("\(name) is too large") }
    do {
      return try parse(bytes)
    } catch {
      throw CommandError("\(path): \(error)")
    }
  }

  private static func failure(_ name: String) -> CommandError {
    let reason = String(cString: strerror(errno))
    return CommandError("cannot read \(name): \(reason)")
  }
}
