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
      let formats = InventoryItem.SecretFormat.allCases.filter { Self.value(member.value, mayHold: $0) }
      sink.list(.key, member.key.string, secretFormats: formats)
    }
    PreferenceReview.facts(in: preferences).forEach(sink.note)
  }

  /// Returns whether a value, or one nested up to three levels inside it, looks like a secret of `format`.
  /// `482913` fits `.digits`, and `Fake-Horse-7` fits `.mixed`. `17`, `system`, `4.2.1`, a UUID, a URL and a
  /// date fit neither.
  private static func value(_ value: Value, mayHold format: InventoryItem.SecretFormat, depth: Int = 0)
    -> Bool
  {
    if let children = value.members?.map(\.value) ?? value.items {
      return depth < 3 && children.prefix(32).contains { Self.value($0, mayHold: format, depth: depth + 1) }
    }
    if case .integer(let number) = value { return format == .digits && (1000..<100_000_000).contains(number) }
    guard let text = value.bytes else { return false }
    guard format == .mixed else { return (4...8).contains(text.count) && text.allSatisfy(\.isDigit) }
    let isDate = text.has("-", at: 4) && text.has("-", at: 7) && text[0].isDigit
    return text.count >= 6 && text.contains(where: \.isLetter)
      && text.contains { $0.isDigit || "!@#$%^&*?+".utf8.contains($0) } && !isDate
      && !LocationTemplate.isUUID(text) && text.find("://") == nil && PlainText.isText(text.slice(upTo: 256))
  }
}
