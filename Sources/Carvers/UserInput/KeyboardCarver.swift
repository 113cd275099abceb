import ResidueFormats
import ResidueModel

/// Reads the keyboard's lexicons, which hold the words that it has learned from typing in any app.
struct KeyboardCarver: Carver {
  static let summary: String =
    "Words and corrections that the keyboard has learned from typing, in any language"

  let descriptor: CarverDescriptor = .init(
    kind: .keyboard, summary: summary,
    claims: [
      .path("*dynamic-text.dat"), .path("*dynamic.lm/*.dat"), .magic(KeyboardLexicon.magic).at("*.dat"),
    ])

  func carve(_ file: Artifact, into sink: RecordSink) throws {
    let bytes = try file.bytes()
    let isLexicon = file.name.hasSuffix("dynamic-text.dat") || file.name.hasSuffix("lexicon.dat")
    if isLexicon, bytes.isAllZero || Entropy.looksEncrypted(bytes) {
      throw FormatError.because(
        "the file holds zeros or random-looking bytes where iOS writes the keyboard's words")
    }
    let (words, damage) = KeyboardLexicon.read(bytes)
    if let damage { sink.record(damage: damage) }
    try sink.emit(learnedWords: words)
  }
}

extension RecordSink {
  func emit(learnedWords words: [Bytes]) throws {
    guard !words.isEmpty else { return }
    count(liveRecords: words.count)
    try emit(uncounted: Field(learnedWords: words))
  }
}

extension Field {
  /// Creates one field with all the words, one on each line. The keyboard stores `correct horse` as two
  /// separate words, so the phrase can be found only if both are in the same field.
  init(learnedWords words: [Bytes]) {
    self.init("learned words", .text(Bytes(joining: words.flatMap { [$0, "\n"] })), role: .words)
  }
}
