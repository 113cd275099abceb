import ResidueModel

extension String {
  /// The sentences of a piece of advice, each with its full stop. The dots in `Cache.db` and `use .ephemeral` end none.
  var sentences: [String] {
    split(separator: " ").reduce(into: [String]()) { sentences, word in
      guard let last = sentences.last, !last.endsSentence else { return sentences.append(String(word)) }
      sentences[sentences.count - 1] += " " + word
    }
  }

  private var endsSentence: Bool {
    [".", "!", "?"].contains(where: hasSuffix) && !["e.g.", "i.e."].contains(where: hasSuffix)
  }

  /// The sentence as the second half of another: "Encrypt it." becomes "encrypt it.", and "URLSession" stays.
  var asClause: String {
    dropFirst().first?.isUppercase == true ? self : prefix(1).lowercased() + dropFirst()
  }
}

extension [String] {
  /// `a`, `a and b`, or `a, b and c`.
  var asList: String {
    guard let last, count > 1 else { return first ?? "" }
    return "\(dropLast().joined(separator: ", ")) and \(last)"
  }
}
