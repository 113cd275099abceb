import ResidueModel

extension String {
  /// The text split into sentences, each with its full stop. The dots in `Cache.db` and `use .ephemeral` do
  /// not end a sentence.
  var sentences: [String] {
    split(separator: " ").reduce(into: [String]()) { sentences, word in
      guard let last = sentences.last, !last.endsSentence else { return sentences.append(String(word)) }
      sentences[sentences.count - 1] += " " + word
    }
  }

  private var endsSentence: Bool {
    [".", "!", "?"].contains(where: hasSuffix) && !["e.g.", "i.e."].contains(where: hasSuffix)
  }

  /// The sentence with a lower-case first letter, for use after a comma. "Encrypt it." becomes "encrypt it.",
  /// but a name such as "URLSession" is unchanged.
  var asClause: String {
    dropFirst().first?.isUppercase == true ? self : prefix(1).lowercased() + dropFirst()
  }
}

extension [String] {
  /// The strings as an English list: `a`, `a and b`, or `a, b and c`.
  var asList: String {
    guard let last, count > 1 else { return first ?? "" }
    return "\(dropLast().joined(separator: ", ")) and \(last)"
  }
}
