/// Replaces the generated parts of a path or key with `*`, so that a location compares equal after a
/// reinstall.
///
/// For example, `tmp/upload.20260508.json` becomes `tmp/upload.*.json`. The result is called a *template*,
/// and fingerprints hash the template rather than the path itself.
package enum LocationTemplate {
  /// The text that replaces a sensitive value in a path or key.
  package static let mask: String = "‹redacted›"
  private static let maskBytes: Bytes = .init(utf8: mask)
  private static let snapshotFolders: [Bytes] = ["SplashBoard/Snapshots/", "Caches/Snapshots/"]
  private static let snapshotEndings: [Bytes] = ["/", ".ktx", ".png", ".jpg", ".jpeg", ".heic"]

  /// Returns `text` with each of `ranges` replaced by ``mask``, or nil if `ranges` is empty. Overlapping
  /// ranges share one mask.
  package static func masking(_ ranges: [Range<Int>], in text: Bytes) -> String? {
    guard !ranges.isEmpty else { return nil }
    var output = ""
    var position = 0
    for range in ranges.merged {
      output += text.slice(position..<range.lowerBound).string + mask
      position = range.upperBound
    }
    return output + text.slice(from: position).string
  }

  /// Extends each range to cover any UUID that it partly overlaps. Part of a UUID can look like a sensitive
  /// number by chance, and masking only that part would give the location a different template in each run.
  package static func coveringUUIDs(_ ranges: [Range<Int>], in text: Bytes) -> [Range<Int>] {
    func uuid(around position: Int) -> Int? {
      (max(position - 35, 0)...position).first { isUUID(text.slice(from: $0).slice(upTo: 36)) }
    }
    return ranges.map { range in
      guard !range.isEmpty else { return range }
      let end = uuid(around: range.upperBound - 1).map { $0 + 36 } ?? range.upperBound
      return (uuid(around: range.lowerBound) ?? range.lowerBound)..<end
    }
  }

  /// Replaces each mask with `00`, which a template turns into `*`. `tmp/‹redacted›.json` then has the same
  /// template as `tmp/3fa91c07.json`, so it does not matter if an id was masked by chance.
  package static func replacingMasksWithIDs(_ text: String) -> String {
    isMasked(text) ? text.replacing(mask, with: "00") : text
  }

  package static func isMasked(_ text: String) -> Bool {
    text.holds(maskBytes)
  }

  /// Returns whether either text is a masked form of the other, as `a/‹redacted›` is of `a/b`.
  package static func differOnlyByMasks(_ one: String, _ other: String) -> Bool {
    [(one, other), (other, one)].contains { isMasked($0) && Glob.matches($0.replacing(mask, with: "*"), $1) }
  }

  /// Returns the template of a file's path, as ``of(_:app:)`` does. In addition, every snapshot becomes
  /// `…/Snapshots/*`, and rotated logs such as `app.log.1` and `app 2026-05-08.log` become `app.log`.
  package static func of(path: String, app: String?) -> String {
    let template = Bytes(utf8: of(path, app: app))
    for folder in snapshotFolders where snapshotEndings.contains(where: template.hasSuffix) {
      guard let end = template.find(folder).map({ $0 + folder.count }), end < template.count else { continue }
      return template.slice(upTo: end).string + "*"
    }
    let nameStart = template.lastIndex(of: "/").map { $0 + 1 } ?? 0
    let name = template.slice(from: nameStart)
    guard name.hasSuffix(".log") || name.hasSuffix(".log.*") else { return template.string }
    return template.slice(upTo: nameStart).string
      + name.split { "*. ".utf8.contains($0) }.map { Bytes($0).string }.joined(separator: ".")
  }

  /// Returns the template of `text`. The bundle id `app` becomes `{app}`, because file names often contain it
  /// and it may differ between builds.
  package static func of(_ text: String, app: String? = nil) -> String {
    let bytes = Bytes(utf8: text)
    let appID = Bytes(utf8: app ?? "")
    var output: [UInt8] = []
    output.reserveCapacity(bytes.count)
    var position = 0
    while position < bytes.count {
      guard bytes[position].isAlphanumeric else {
        output.append(bytes[position])
        position += 1
        continue
      }
      let end = bytes[position...].firstIndex { !$0.isAlphanumeric } ?? bytes.count
      if appID.contains(0x2E), bytes.has(appID, at: position) {
        output += "{app}".utf8
        position += appID.count
      } else if isUUID(bytes.slice(from: position).slice(upTo: 36)) {
        appendPlaceholder(to: &output)
        position += 36
      } else if let length = GeneratedText.randomIDLength(in: bytes, at: position) {
        appendPlaceholder(to: &output)
        position += length
      } else {
        append(word: bytes.slice(position..<end), to: &output)
        position = end
      }
    }
    return String(decoding: output, as: UTF8.self)
  }

  @inlinable
  package static func isUUID(_ text: Bytes) -> Bool {
    guard text.count == 36, text[8].is("-"), text[13].is("-"), text[18].is("-"), text[23].is("-") else {
      return false
    }
    // Counting the hex digits avoids a branch per byte, which random text would mispredict.
    return text.withBuffer { $0.reduce(0) { $0 &+ ($1.isDigit ? 1 : 0) &+ (($1 | 32) &- 97 < 6 ? 1 : 0) } }
      == 32
  }

  private static func append(word: Bytes, to output: inout [UInt8]) {
    guard !GeneratedText.isGenerated(word) else { return appendPlaceholder(to: &output) }
    // A single digit is kept, because it distinguishes `address1` from `address2`. A longer number is
    // probably a counter or a date.
    var position = 0
    while position < word.count {
      let end = word[position...].firstIndex { $0.isDigit != word[position].isDigit } ?? word.count
      if word[position].isDigit, end - position > 1 {
        appendPlaceholder(to: &output)
      } else {
        output += word[position..<end]
      }
      position = end
    }
  }

  /// Appends `*`, unless only separators have followed the previous `*`. A date such as `2026-05-08` thus
  /// becomes a single `*`, however it is punctuated.
  private static func appendPlaceholder(to output: inout [UInt8]) {
    let separators = output.reversed().prefix { "-_:., T+".utf8.contains($0) }.count
    if output.dropLast(separators).last?.is("*") == true {
      output.removeLast(separators)
    } else {
      // A random id may itself start with `-` or `_`, so remove those too: `img_<id>` becomes `img*`.
      while output.last?.is("-") == true || output.last?.is("_") == true { output.removeLast() }
      output.append(0x2A)
    }
  }
}

extension [Range<Int>] {
  /// The ranges in ascending order, with overlapping ranges merged.
  package var merged: [Range<Int>] {
    sorted { $0.lowerBound < $1.lowerBound }.reduce(into: []) { united, range in
      guard let last = united.last, range.lowerBound < last.upperBound else { return united.append(range) }
      united[united.count - 1] = last.lowerBound..<Swift.max(last.upperBound, range.upperBound)
    }
  }
}
