import ResidueEssentials
import ResidueModel

/// The compiled search for all known values in bytes, text and numbers. One set is shared by a whole scan.
///
/// With the canary `pin=482913`, the text `code 482 913` gives one hit with the encoding `grouped digits`. A
/// form under eight characters is "short": it may appear by chance, so it must usually be a whole word.
final class CanarySet: Sendable {
  struct Hit {
    /// The value's index in ``Detector/known``, which lists ``canaries`` and then ``secrets``.
    let canary: Int
    let range: Range<Int>
    let encodings: [String]
  }

  /// How many secrets are also searched for in encoded forms. The rest are searched for only as plain bytes.
  private static let mostEncodedSecrets: Int = 2000
  /// In binary data, shorter `residue search` text is ignored, since any four bytes appear by chance once in
  /// 4 GB.
  private static let shortestFragmentInBinary: Int = 5

  let canaries: [Canary]
  /// Keychain secrets and values from reference evidence. They are found plain or encoded, but unlike
  /// canaries not hashed or reformatted.
  let secrets: [Bytes]
  let hasBackslash: Bool
  let loose: LooseForms
  let xored: XORedForms
  let keystrokes: Keystrokes
  private let long: [CanaryForm]
  private let short: [CanaryForm]
  /// The short texts of `residue search`, which also match inside a word (``Canary/isFragment``). Texts of
  /// eight characters or more are not listed, since every long form matches inside a word.
  private let fragments: [CanaryForm]
  private let hasFragments: Bool
  private let longMatcher: LiteralMatcher
  private let shortMatcher: LiteralMatcher
  /// The canaries that are numbers, each with its digits and no separators.
  private let numbers: [(canary: Int, digits: Bytes)]
  private let numbersByDigits: [Bytes: [Int]]
  private let numberMatcher: LiteralMatcher
  private let integers: [Int64: [Int]]
  /// The indices of the canaries that have a fractional part, such as `7234.51`, keyed by numeric value.
  private let reals: [Double: [Int]]

  init(_ canaries: [Canary], secrets: [Bytes] = []) {
    self.canaries = canaries
    self.secrets = secrets
    hasBackslash = canaries.contains { $0.value.contains("\\") }
    let meanings = canaries.map { CanaryMeaning($0.value) }
    xored = XORedForms(canaries)
    keystrokes = Keystrokes(canaries)
    loose = LooseForms(canaries, meanings: meanings)
    let forms =
      canaries.enumerated().flatMap { CanaryForm.all(of: $1.value, meaning: meanings[$0], canary: $0) }
      + secrets.enumerated().flatMap {
        CanaryForm.all(ofSecret: $1, canary: canaries.count + $0, isPlainOnly: $0 >= Self.mostEncodedSecrets)
      }
    long = forms.filter { !$0.isShort }
    short = forms.filter(\.isShort)
    hasFragments = canaries.contains { $0.isFragment == true }
    fragments = short.filter { $0.encodings.isEmpty && canaries[$0.canary].isFragment == true }
    longMatcher = LiteralMatcher(long.map(\.bytes))
    shortMatcher = LiteralMatcher(short.map(\.bytes))
    numbers = canaries.enumerated().compactMap { index, canary in
      ValueSpelling.digits(of: canary.value).map { (index, Bytes(utf8: $0)) }
    }
    numbersByDigits = Dictionary(grouping: numbers, by: \.digits).mapValues { $0.map(\.canary) }
    numberMatcher = LiteralMatcher(numbers.map(\.digits))
    reals = canaries.indices.reduce(into: [:]) { reals, index in
      let value = canaries[index].value
      var number = value.utf8.allSatisfy { $0.isDigit || $0.is(".") } ? Double(value) : nil
      if case .amount(let cents) = meanings[index] { number = Double(cents) / 100 }
      guard let number, number != number.rounded() else { return }
      // An app may have stored the amount as a `Float`.
      for stored in Set([number, Double(Float(number))]) { reals[stored, default: []].append(index) }
    }
    integers = canaries.enumerated().reduce(into: [:]) { integers, entry in
      let value = entry.element.value
      let digits =
        ValueSpelling.digits(of: value)
        ?? (value.count >= 8 && value.hasSuffix(".00") ? String(value.dropLast(3)) : value)
      if let number = Int64(digits), String(number) == digits || String(number).count >= 5 {
        integers[number, default: []].append(entry.offset)
      }
    }
  }

  /// Returns the hits in binary data.
  ///
  /// A short form needs six bytes, which appear by chance only once in 280 TB. It could still be part of a
  /// longer word or number, so it must also be a whole word or have its length stored before it.
  func hits(inBinary bytes: Bytes) -> [Hit] {
    let found = shortMatcher.matches(in: bytes).filter { index, range in
      short[index].encodings.isEmpty && range.count >= 6
        && bytes.has(short[index].bytes, at: range.lowerBound)
        && (Self.isWholeWord(range, in: bytes, isBinary: true) || SizedText.isSized(range, in: bytes))
    }
    let whole = longHits(in: bytes) + found.map { Hit(canary: short[$0].canary, range: $1, encodings: []) }
    return addingFragments(in: bytes, isText: false, to: whole)
  }

  /// Returns `hits` plus each occurrence of short `residue search` text that they lack, such as `locir` in
  /// `velociraptor`.
  func addingFragments(in bytes: Bytes, isText: Bool, to hits: [Hit]) -> [Hit] {
    guard !fragments.isEmpty else { return hits }
    let known = Set(hits.map { [$0.canary, $0.range.lowerBound] })
    var all = hits
    for form in fragments where isText || form.bytes.count >= Self.shortestFragmentInBinary {
      var next = 0
      while let start = bytes.find(form.bytes, from: next) {
        next = start + form.bytes.count
        if !known.contains([form.canary, start]) {
          all.append(Hit(canary: form.canary, range: start..<next, encodings: []))
        }
      }
    }
    return all
  }

  /// Returns the hits of the forms that are too long to appear by chance, including XORed canaries.
  func longHits(in bytes: Bytes) -> [Hit] {
    let found = longMatcher.matches(in: bytes)
    let xoredHits = xored.hits(in: bytes)
    guard !found.isEmpty else { return xoredHits }
    return xoredHits
      + found.filter { long[$0].isConfirmed(at: $1, in: bytes) }
      .map { Hit(canary: long[$0].canary, range: $1, encodings: long[$0].encodings) }
  }

  func hits(inText text: Bytes, hasDigits: Bool, allowingShort: Bool, allowingLong: Bool = true) -> [Hit] {
    var found = allowingLong ? longHits(in: text) : []
    if allowingShort, !shortMatcher.isEmpty {
      for (index, range) in shortMatcher.matches(in: text)
      where text.has(short[index].bytes, at: range.lowerBound) && Self.isWholeWord(range, in: text) {
        found.append(Hit(canary: short[index].canary, range: range, encodings: short[index].encodings))
      }
    }
    if hasDigits, !numbers.isEmpty { found += groupedNumbers(in: text, allowingShort: allowingShort) }
    return addingFragments(in: text, isText: allowingShort, to: found)
  }

  /// Returns the hits of six bytes or more in a store's free space, including those of short canaries.
  ///
  /// Free space holds old content and not noise, so six characters there are unlikely to be chance. Deleted
  /// fields have lost their boundaries, so a number may directly follow its key, as in `pin482913`.
  func shortHits(inFreeSpace bytes: Bytes) -> [Hit] {
    let withoutZeros = bytes.find(byte: 0) == nil ? bytes : Bytes(bytes.filter { $0 != 0 })
    func isBounded(_ range: Range<Int>, in text: Bytes) -> Bool {
      guard !Self.isWholeWord(range, in: text) else { return true }
      let before = text.slice(upTo: range.lowerBound).suffix(3)
      return text[range].allSatisfy(\.isDigit) && before.allSatisfy(\.isLetter)
        && !before.allSatisfy(\.isHexDigit)
        && Self.isWholeWord(0..<range.count, in: text.slice(from: range.lowerBound))
    }
    let found = hits(inText: bytes, hasDigits: false, allowingShort: true).filter { $0.range.count >= 6 }
    // Searching again without the zero bytes also finds ASCII text that was stored as UTF-16.
    return found
      + shortMatcher.matches(in: withoutZeros).compactMap { index, range in
        guard range.count >= 6, withoutZeros.has(short[index].bytes, at: range.lowerBound),
          isBounded(range, in: withoutZeros),
          !found.contains(where: { $0.canary == short[index].canary })
        else { return nil }
        let wide = Bytes(short[index].bytes.flatMap { [$0, 0] }.dropLast())
        let storedRange =
          bytes.find(short[index].bytes).map { $0..<$0 + range.count }
          ?? bytes.find(wide).map { $0..<$0 + wide.count }
        return storedRange.map {
          Hit(canary: short[index].canary, range: $0, encodings: short[index].encodings)
        }
      }
  }

  func canaries(equalTo number: Int64) -> [Int] { integers.isEmpty ? [] : integers[number] ?? [] }

  /// Returns the texts of `residue search` that appear within a number's digits, as `8291` does in `482913`.
  func canaries(within number: some LosslessStringConvertible) -> [Int] {
    guard hasFragments, case let digits = Bytes(utf8: String(number)) else { return [] }
    return canaries.indices.filter {
      canaries[$0].isFragment == true && digits.find(Bytes(utf8: canaries[$0].value)) != nil
    }
  }

  /// Returns the canaries that equal `number`. The sign is ignored, since a payment is often stored negative.
  func canaries(equalTo number: Double) -> [Int] { reals.isEmpty ? [] : reals[abs(number)] ?? [] }

  func canaries(withDigits digits: Bytes) -> [Int] { numbersByDigits[digits] ?? [] }

  var hasNumbers: Bool { !numbers.isEmpty }
  var isEmpty: Bool { canaries.isEmpty && secrets.isEmpty }
  var hasShortForms: Bool { !shortMatcher.isEmpty }

  /// Returns the numeric canaries that appear with separators between their digits, as in
  /// `4242 4242 4242 4242`.
  private func groupedNumbers(in text: Bytes, allowingShort: Bool) -> [Hit] {
    Runs.groupedDigits(in: text).flatMap { run -> [Hit] in
      let positions = run.filter { text[$0].isDigit }
      return numberMatcher.matches(in: Bytes(positions.map { text[$0] })).compactMap { index, digits in
        let range = positions[digits.lowerBound]..<positions[digits.upperBound - 1] + 1
        // Eight or nine digits can match by chance across a date and its hour, as `26050817` does in
        // `2026-05-08 17:19`. So they do not count if a colon and a digit follow the run.
        let isTime =
          text.has(":", at: run.upperBound) && text.slice(from: run.upperBound + 1).first?.isDigit == true
        let fits =
          digits.count >= 10 || digits.count >= 8 && !isTime
          || (allowingShort && range == run && Self.isWholeWord(range, in: text))
        guard fits, range.count > digits.count else { return nil }
        return Hit(canary: numbers[index].canary, range: range, encodings: ["grouped digits"])
      }
    }
  }

  /// Returns whether `range` is a whole word. `4829` is one in `pin: 4829`, but not in `4829.5`, in `4829-01`
  /// or in the middle of a UUID.
  static func isWholeWord(_ range: Range<Int>, in text: Bytes, isBinary: Bool = false) -> Bool {
    func byte(_ index: Int) -> UInt8 { text.indices.contains(index) ? text[index] : 0 }
    func continues(edge: Int, step: Int) -> Bool {
      let next = byte(edge + step)
      guard byte(edge).isAlphanumeric else { return false }
      // The bytes C3 to D4 start the UTF-8 of accented Latin, Greek and Cyrillic letters.
      let isLetter = !isBinary && (0xC3...0xD4).contains(step > 0 ? next : byte(edge - 2)) && next >= 0x80
      // In binary data, the `-7` after `482913` may be noise, so a dash needs two digits to continue a
      // number.
      let isDashed = next.is("-") && (!isBinary || byte(edge + step * 3).isDigit)
      return next.isAlphanumeric || isLetter
        || (byte(edge).isDigit && (next.is(".") || isDashed) && byte(edge + step * 2).isDigit)
    }
    let isInUUID = [9, 14, 19].contains {
      range.lowerBound >= $0
        && LocationTemplate.isUUID(text.slice(from: range.lowerBound - $0).slice(upTo: 36))
    }
    // A terminal colour code such as `ESC[31m` ends in a letter, which is not part of the next word.
    let code = text.slice(upTo: range.lowerBound).suffix(12).dropLast().reversed().drop {
      $0.isDigit || $0.is(";")
    }
    let isAfterColour = byte(range.lowerBound - 1).is("m") && code.starts(with: [0x5B, 0x1B])
    return !isInUUID && (isAfterColour || !continues(edge: range.lowerBound, step: -1))
      && !continues(edge: range.upperBound - 1, step: 1)
  }
}
