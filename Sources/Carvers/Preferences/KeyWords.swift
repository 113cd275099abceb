import ResidueModel

/// The words of a preference's key, in lower case: `isPINRequired` is "is", "pin", "required".
struct KeyWords {
  private(set) var words: [String] = []

  init(_ key: Bytes) {
    let key = key.slice(upTo: 256)
    var start = 0
    for end in 0...key.count where end == key.count || Self.startsWord(key, at: end) {
      if end > start, key[start].isLetter { words.append(key.slice(start..<end).string.lowercased()) }
      start = end
    }
  }

  /// Two neighbouring words also count as one, so `faceid` matches `FaceID` and `face_id`.
  func hasAny(of terms: Set<String>) -> Bool {
    words.contains(where: terms.contains)
      || zip(words, words.dropFirst()).contains { terms.contains($0 + $1) }
  }

  private static func startsWord(_ key: Bytes, at index: Int) -> Bool {
    guard index > 0, key[index].isLetter, key[index - 1].isLetter else { return true }
    guard key[index].isUpper else { return false }
    return key[index - 1].isLower || (index + 1 < key.count && key[index + 1].isLower)
  }
}
