import ResidueModel

/// Decrypts the saved window state (`data.data`) of a macOS or Mac Catalyst app, using the keys in the
/// `windows.plist` beside it.
/// Format: https://github.com/ydkhatri/mac_apt, `terminalstate.py`
package struct WindowState {
  package struct Entry {
    package let window: Int
    /// The name of the saved object, such as `_NSWindow`.
    package let name: Bytes
    /// The saved state, as an `NSKeyedArchiver` archive.
    package let archive: Bytes
  }

  package static let magic: Bytes = "NSCR"
  package static let keyName: Bytes = "NSDataKey"
  private static let headerSize: Int = 16

  private var keys: [Int: Bytes] = [:]

  /// Collects each window's key from the parsed content of `windows.plist`.
  package init(windows: Value) {
    for window in windows.items ?? [] {
      if let id = window["NSWindowID"]?.int { keys[id] = window[Self.keyName]?.bytes }
    }
  }

  /// Visits the encrypted records in `data.data`, oldest first.
  package static func forEachRecord(
    in bytes: Bytes, _ visit: (_ window: Int, _ ciphertext: Bytes) throws -> Void
  ) throws {
    var reader = ByteReader(bytes)
    while !reader.rest.isAllZero {
      try reader.expect(magic, for: "window record signature")
      _ = try reader.take(4, for: "window record version")
      let window = Int(try reader.bigEndian(UInt32.self, for: "window id"))
      let size = Int(try reader.bigEndian(UInt32.self, for: "window record size"))
      try visit(window, reader.take(size - headerSize, for: "window record"))
    }
  }

  package func decrypt(_ ciphertext: Bytes, window: Int) throws(FormatError) -> Entry {
    guard let key = keys[window] else { throw .because("windows.plist has no key for window", window) }
    var plain = ByteReader(try AES.decryptCBC(ciphertext, key: key, iv: Bytes(repeatElement(0, count: 16))))
    do {
      _ = try plain.take(4, for: "flags")
      let name = try plain.take(plain.bigEndian(UInt32.self, for: "name"), for: "name")
      try plain.expect("rchv", for: "archive")
      let archive = try plain.take(plain.bigEndian(UInt32.self, for: "archive"), for: "archive")
      return Entry(window: window, name: name, archive: archive)
    } catch {
      throw .because("the key in windows.plist does not decrypt a record of window", window)
    }
  }
}
