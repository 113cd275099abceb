/// Finds the sentence that says what to do in a paragraph of advice.
///
/// ```swift
/// Instruction.first(in: "URLSession writes requests to Cache.db. Set urlCache = nil.")  // "Set urlCache = nil."
/// ```
///
/// Advice is plain text, including in stored reports, so an instruction is recognised by its opening verb.
/// When you write advice, make sure that its first instruction can be understood alone.
enum Instruction {
  private static let imperativeVerbs: [String] = [
    "Call", "Compact", "Cover", "Delete", "Disable", "Do not", "Drop", "Encrypt", "Fetch", "Generate", "Give",
    "Have", "Keep", "Leave", "Let", "Load", "Make", "Move", "On logout", "Put", "Read", "Remove", "Restrict",
    "Revoke", "Round", "Send", "Set", "Show", "Stop", "Store", "Strip", "Tie", "Use", "Write",
  ]

  /// Returns the first sentence that is an instruction, or else the first sentence. Returns nil for an empty
  /// paragraph.
  static func first(in paragraph: String) -> String? {
    let sentences = paragraph.sentences
    return sentences.first { sentence in imperativeVerbs.contains { sentence.hasPrefix($0 + " ") } }
      ?? sentences.first
  }
}
