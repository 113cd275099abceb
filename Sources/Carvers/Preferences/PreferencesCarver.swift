import ResidueFormats
import ResidueModel

/// Reads the `UserDefaults` of apps and app groups.
struct PreferencesCarver: Carver {
  let descriptor: CarverDescriptor = .init(
    kind: .preferences,
    summary: "UserDefaults of apps and app groups, including settings that turn security features off",
    claims: [.path("Library/Preferences/**/*.plist"), .path("Library/SyncedPreferences/*.plist")])

  func carve(_ file: Artifact, into sink: RecordSink) throws {
    let bytes = try file.bytes()
    let head = bytes.slice(upTo: Claim.headSize)
    if PropertyList.isPropertyList(head) { return review(try sink.emit(document: bytes), into: sink) }
    // Some libraries store JSON or other text in a `.plist` file. Any other content is reported as damage,
    // but is emitted first because the scan may still be able to decode it.
    try sink.emit(Record(fields: [Field("", bytes: bytes)]))
    let text = TextEncoding.honouringByteOrderMark(head)
    guard PlainText.isText(text), !PropertyList.isCutOffStart(text) else {
      throw FormatError.invalid("property list", offset: 0)
    }
    if text.trimmed.hasPrefix("{") {
      review(JSONDocument.parse(TextEncoding.honouringByteOrderMark(bytes)).value, into: sink)
    }
  }

  private func review(_ preferences: Value, into sink: RecordSink) {
    for member in preferences.members ?? [] { sink.list(.key, member.key.string) }
    PreferenceReview.facts(in: preferences).forEach(sink.note)
  }
}
