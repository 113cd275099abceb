/// Picks out of a paragraph of advice the sentence that says what to do.
///
/// ```swift
/// Instruction.first(in: "URLSession writes requests to Cache.db. Set urlCache = nil.")  // "Set urlCache = nil."
/// ```
///
/// Findings carry their advice as text, also in stored reports, so the choice is made by a sentence's first words.
/// Whoever writes advice should let its first instruction make sense alone.
enum Instruction {
  private static let openings: [String] = [
    "Call", "Compact", "Cover", "Delete", "Disable", "Do not", "Drop", "Encrypt", "Fetch", "Generate", "Give",
    "Have", "Keep", "Leave", "Let", "Load", "Make", "Move", "On logout", "Put", "Read", "Remove", "Restrict",
    "Revoke", "Round", "Send", "Set", "Show", "Stop", "Store", "Strip", "Tie", "Use", "Write",
  ]

  /// The first sentence that is an instruction, or else the first sentence. Nil for an empty paragraph.
  static func first(in paragraph: String) -> String? {
    let sentences = paragraph.sentences
    return sentences.first { sentence in openings.contains { sentence.hasPrefix($0 + " ") } }
      ?? sentences.first
  }
}
