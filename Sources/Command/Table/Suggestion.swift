package enum Suggestion {
  /// Returns the name in `candidates` that the user probably meant, such as `--json` for `--jsno`, or nil if
  /// none is close.
  package static func nearest(to typed: String, among candidates: [String]) -> String? {
    let word = letters(of: typed)
    let scored = candidates.map { (name: $0, distance: distance(word, letters(of: $0))) }
    if let best = scored.min(by: { $0.distance < $1.distance }), best.distance <= max(1, word.count / 3) {
      return best.name
    }
    return word.count < 3 ? nil : candidates.first { letters(of: $0).contains(word) }
  }

  private static func letters(of word: String) -> [Character] {
    Array(word.lowercased().drop { $0 == "-" }.prefix(200))
  }

  /// Returns the edit distance, in which a swap of two adjacent characters counts as one edit.
  private static func distance(_ left: [Character], _ right: [Character]) -> Int {
    var rows = [Array(0...right.count)]
    for (i, character) in left.enumerated() {
      var row = [i + 1]
      for (j, other) in right.enumerated() {
        var cost = min(rows[i][j + 1] + 1, row[j] + 1, rows[i][j] + (character == other ? 0 : 1))
        if i > 0, j > 0, character == right[j - 1], left[i - 1] == other {
          cost = min(cost, rows[i - 1][j - 1] + 1)
        }
        row.append(cost)
      }
      rows.append(row)
    }
    return rows[left.count][right.count]
  }
}
