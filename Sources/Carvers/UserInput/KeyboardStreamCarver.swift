import ResidueFormats
import ResidueModel

/// Reads the keyboard's learned words from the Biome stream `Keyboard.TokenFrequency`. On iOS 18 there may be
/// no lexicon file, and this stream is then where the words are.
///
/// The layout follows iLEAPP's description (https://github.com/abrignoni/iLEAPP), and was not tried on a real
/// file.
struct KeyboardStreamCarver: Carver {
  /// The stream's events name no app. `namesApps` is set anyway, so that a scan with `--app` opens the file
  /// like Biome's other streams and reports damage as a gap.
  let descriptor: CarverDescriptor = .init(
    kind: .keyboard, summary: KeyboardCarver.summary,
    claims: BiomeCarver.signatureClaims.map { $0.at("Keyboard.TokenFrequency/**") }
  ).setting(\.namesApps)

  func carve(_ file: Artifact, into sink: RecordSink) throws {
    var live: [Bytes] = []
    var deleted: [Bytes] = []
    try sink.recordingDamage {
      try BiomeStream.forEachEvent(in: file.bytes()) { event in
        let words = KeyboardLexicon.words(inBiomeEvent: event.data)
        if event.isDeleted { deleted += words } else { live += words }
      }
    }
    guard sink.wants(nil) else { return }
    try sink.emit(learnedWords: live)
    // A typed phrase is found only if all its words are in one field. If `horse` was deleted and `correct` is
    // still live, `correct horse` must still be found, so the deleted record includes the live words too.
    guard !deleted.isEmpty else { return }
    try sink.emit(Record(fields: [Field(learnedWords: deleted + live)], state: .remnant))
  }
}
