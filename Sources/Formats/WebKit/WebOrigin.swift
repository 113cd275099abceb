import ResidueModel

/// Reads the web origin that owns some WebKit storage, from a file name or from an `origin` file.
package enum WebOrigin {
  /// Converts a name such as `https_example.com_0` to `https://example.com`. Returns nil for any other name.
  package static func parse(identifier: Substring) -> String? {
    let parts = identifier.split(separator: "_", omittingEmptySubsequences: false)
    guard parts.count >= 3, parts[0].first?.isLowercase == true, let port = UInt16(parts[parts.count - 1])
    else { return nil }
    return text(
      scheme: String(parts[0]), host: parts.dropFirst().dropLast().joined(separator: "_"), port: port)
  }

  /// Reads an `origin` file, which names the top-level page and the frame. Returns both if they differ, as
  /// they do for embedded content.
  package static func parse(file bytes: Bytes) throws(FormatError) -> String {
    var reader = ByteReader(bytes)
    let first = try origin(&reader)
    guard let second = try? origin(&reader), second != first else { return first }
    return "\(first), \(second)"
  }

  private static func origin(_ reader: inout ByteReader) throws(FormatError) -> String {
    let scheme = try reader.persistedString().string
    let host = try reader.persistedString().string
    let hasPort = try reader.byte(for: "origin port") != 0
    return text(
      scheme: scheme, host: host, port: hasPort ? try reader.littleEndian(UInt16.self, for: "origin port") : 0
    )
  }

  private static func text(scheme: String, host: String, port: UInt16) -> String {
    "\(scheme)://\(host)" + (port == 0 ? "" : ":\(port)")
  }
}
