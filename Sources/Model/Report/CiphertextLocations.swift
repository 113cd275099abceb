/// The locations in one file that appear to hold ciphertext, except ciphertext whose key is in the Keychain.
///
/// A diff uses these to tell a leak that is gone from a leak whose key is only better hidden. If the old scan
/// decrypted `["3f"]` in `Documents/a.json` and the new scan lists `["3f"]` there without decrypting it, the
/// findings inside are unverified rather than fixed.
package struct CiphertextLocations: Codable, Sendable, Hashable {
  /// The entry in ``places`` for a file that is encrypted as a whole.
  package static let wholeFile: String = "file"
  /// The entry in ``places`` that matches any location. It is used when a limit kept the scan from listing
  /// them all.
  package static let unlisted: String = "*"

  /// The bundle or group id of the file's container. Nil outside any container.
  @Printable(nil) package var app: String?
  /// The file's path, relative to its container. It also covers files in the same folder whose names differ
  /// only by an id.
  @Printable package var path: String
  /// Whether the scan found the key and decrypted the values.
  package var opened: Bool
  /// Whether the values have the size of a digest or an id, and so are probably not ciphertext.
  package var mayBeDigests: Bool
  /// A hash of each column's masked name, as two hex digits. Eight bits are too few to confirm a guessed
  /// name.
  package var places: [String]

  package init(
    app: Printable<String>?, path: Printable<String>, opened: Bool, mayBeDigests: Bool, places: [String]
  ) {
    _path = path
    self.opened = opened
    self.mayBeDigests = mayBeDigests
    self.places = places
    _app = Printable(app)
  }
}
