/// Takes out of a path or key what a reinstall changes, so that the same place compares equal.
package enum PlaceTemplate {
  /// `app` is templated too, since file names repeat the bundle id.
  package static func of(_ text: String, app: String? = nil) -> String {
    let bytes = Bytes(utf8: text)
    let appID = Bytes(utf8: app ?? "")
    var output: [UInt8] = []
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
      } else if let length = generatedRun(in: bytes, at: position) {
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
    // Counting has no branch for random digits and letters to defeat.
    return text.withBuffer { $0.reduce(0) { $0 &+ ($1.isDigit ? 1 : 0) &+ (($1 | 32) &- 97 < 6 ? 1 : 0) } }
      == 32
  }

  /// The length of a random id whose own punctuation would otherwise cut it into chance words.
  private static func generatedRun(in text: Bytes, at start: Int) -> Int? {
    // Foundation ends its temporary names with six random characters.
    let isTemporary = (["CFNetworkDownload_", "NSIRD_"] as [Bytes]).contains { text.has($0, at: start) }
    let run = text.slice(from: start).prefix { $0.isAlphanumeric || $0.is("-") || $0.is("_") }
    let words = run.split { !$0.isAlphanumeric }
    guard !isTemporary else { return run.count }
    guard run.count >= 18, words.first?.count != run.count, words.count * 5 <= run.count else { return nil }
    // 43 characters are 32 bytes in base64url, as in the names of WebKit's salted folders.
    let isRandom = looksRandom(Bytes(words.joined()), lowerPairsBelow: run.count == 43 ? 50 : 35)
    return isRandom && (run.count == 43 || !words.contains(where: isName)) ? run.count : nil
  }

  /// A whole word of lower-case letters hardly ever comes by chance, as `session` in `session_x8Kq…`.
  private static func isName(_ word: Slice<Bytes>) -> Bool {
    word.count >= 4 && word.dropFirst().allSatisfy(\.isLower) && (word.count >= 7 || word.startIndex == 0)
  }

  /// Names run in syllables; random text keeps switching between upper and lower case.
  private static func looksRandom(_ word: Bytes, lowerPairsBelow percent: Int) -> Bool {
    let pairs = zip(word, word.dropFirst())
    let switches = pairs.count { $0.isLetter && $1.isLetter && $0.isUpper != $1.isUpper }
    return switches >= 4 && pairs.count { $0.isLower && $1.isLower } * 100 < word.count * percent
  }

  private static func append(word: Bytes, to output: inout [UInt8]) {
    guard !isGenerated(word) else { return appendPlaceholder(to: &output) }
    // One digit tells `address1` from `address2` and `v1` from `v2`; more are a counter or a date.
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

  private static let calendarWords: Set<Bytes> = Set(
    Bytes(
      utf8: "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec January February March April June July August "
        + "September October November December Mon Tue Wed Thu Fri Sat Sun AM PM"
    ).parts(separatedBy: 0x20))

  /// Whether a word is a number, a hash or a random id rather than a name.
  private static func isGenerated(_ word: Bytes) -> Bool {
    let digits = word.count { $0.isDigit }
    if digits == word.count || calendarWords.contains(word) { return true }
    if word.allSatisfy(\.isHexDigit), word.count >= (digits > 0 ? 6 : 8) { return true }
    guard word.count >= 8 else { return false }
    let pairs = zip(word, word.dropFirst())
    let switches = pairs.count { $0.isDigit != $1.isDigit || ($0.isLower && $1.isUpper) }
    let isSyllabic = pairs.count { $0.isLower && $1.isLower } * 2 >= word.count
    return digits > 0 && switches >= 3 && (word.count >= 16 || !isSyllabic)
      || looksRandom(word, lowerPairsBelow: word.count >= 16 ? 40 : digits > 0 ? 35 : 25)
  }

  /// Neighbouring placeholders merge, so that a date is one however it is punctuated.
  private static func appendPlaceholder(to output: inout [UInt8]) {
    let separators = output.reversed().prefix { "-_:., T+".utf8.contains($0) }.count
    if output.dropLast(separators).last?.is("*") == true {
      output.removeLast(separators)
    } else {
      // A random id may start with one of these.
      while output.last?.is("-") == true || output.last?.is("_") == true { output.removeLast() }
      output.append(0x2A)
    }
  }
}
