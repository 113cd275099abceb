import ResidueModel

/// The content of one location in a file, as hashes that the three scans of a logout can compare. The hashes
/// never appear in a report.
///
/// In `{"cart": {"items": ["Tea", "Rice"]}}`, the location `cart › items` has two pieces. A table has one
/// piece for each row, and a photo is one location with no steps and one piece.
package struct StoredLocation: Codable, Sendable {
  /// One value, row, list item or whole file.
  struct Piece: Codable, Sendable {
    /// A hash of the piece, which does not depend on the file that holds it.
    let content: Int
    /// For a row or a list item, a hash of its text without ids and numbers, so that sample data has the same
    /// wording in every install. Nil for a single value or a whole file.
    var wording: Int?
  }

  /// The steps from the file to the location. Empty for a whole file.
  let steps: [LocationStep]
  /// The fewest of `steps` that a finding names. A finding's location otherwise ends at the first step that
  /// the fresh install lacks. This is 1 for a preference, so that its key is always named, and 0 in a JSON
  /// file, so that a new file is reported as a whole.
  let fewestSteps: Int
  /// The steps that name the record, if this location is one row of a key-value table or one cached request.
  /// Otherwise empty.
  var record: [LocationStep] = []
  var pieces: [Piece]
}
