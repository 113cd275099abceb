/// The locations in one file that appear to hold ciphertext, except ciphertext whose key is in the Keychain.
///
/// A diff uses these to notice that an app has only hidden its encryption key better. If the old scan
/// decrypted a column of `Documents/a.json`, and the new scan still finds ciphertext in that column but
/// cannot decrypt it, the findings inside are unverified rather than fixed.
package struct CiphertextLocations: Codable, Sendable, Hashable {
  /// The entry in ``places`` for a file that is encrypted as a whole.
  package static let wholeFile: String = "file"
  /// The entry in ``places`` that matches any location. It is used when a limit kept the scan from listing
  /// them all.
  package static let unlisted: String = "*"

  /// The bundle or group id of the file's container. Nil outside any container.
  @Printable(nil) package var app: String?
  /// The file's path, relative to its container. One entry stands for all files whose paths differ only by an
  /// id, such as `cache/1042.json` and `cache/1043.json`.
  @Printable package var path: String
  /// Whether the scan found the key and decrypted the values.
  package var opened: Bool
  /// Whether the values have the size of a digest or an id, and so are probably not ciphertext.
  package var mayBeDigests: Bool
  /// One entry for each location with ciphertext: ``wholeFile``, ``unlisted``, or a hash of its masked key
  /// path such as `3f`. The hash has only eight bits, too few to confirm a guessed name.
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
