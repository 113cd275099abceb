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
    for member in preferences.members ?? [] {
      sink.list(.key, member.key.string, mayBeSecret: Self.mayBeSecret(member.value))
    }
    PreferenceReview.facts(in: preferences).forEach(sink.note)
  }

  /// Returns whether a value could be a PIN, a password or a token, whatever its key says. `482913` and
  /// `Fake-Horse-7` could, but `true`, `17`, `dark`, `4.2.1` and a timestamp could not.
  private static func mayBeSecret(_ value: Value) -> Bool {
    switch value {
    case .integer(let number): (1000..<100_000_000).contains(number)
    case .text(let text), .data(let text):
      text.allSatisfy(\.isDigit)
        ? (4...8).contains(text.count)
        : text.count >= 6 && !text.allSatisfy { $0.isDigit || $0.is(".") }
    case .map(let members): members.contains { mayBeSecret($0.value) }
    case .list(let items): items.contains(where: mayBeSecret)
    default: false
    }
  }
}
