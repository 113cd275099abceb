/// Where a file holds something that looks encrypted, other than under a key in the Keychain.
///
/// A diff needs this to tell a ciphertext that is gone from one whose key is only better hidden. If the old scan opened
/// `["3f"]` in `Documents/a.json` and the new one lists `["3f"]` there unopened, what was found inside is unverified.
package struct CiphertextPlaces: Codable, Sendable, Hashable {
  /// The place of a file that is encrypted as a whole.
  package static let wholeFile: String = "file"
  /// Stands for places that a limit kept the scan from recording, and so for any place.
  package static let unlisted: String = "*"

  /// The bundle or group id; nil outside any container.
  @Printable(nil) package var app: String?
  /// Relative to the container. One file stands for those beside it whose names differ by an id.
  @Printable package var path: String
  /// Whether the scan had the key, and so read what is inside.
  package var opened: Bool
  /// Whether the values have the size of a digest or an id, which most such values are.
  package var mayBeDigests: Bool
  /// Two hex digits for each column, hashed from its masked name. Eight bits are too few to confirm a guess at a name.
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
