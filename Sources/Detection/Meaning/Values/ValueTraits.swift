import ResidueModel

/// A property of how a value is written, such as being negative or in title case. The classifier sees these
/// traits and a number's rough size, but never the number itself.
enum ValueTrait: Int {
  // Traits of numbers.
  case negative, fraction, fineFraction, storedAsText, withUnit, unixTime, appleTime, compactDate
  // Traits of dates.
  case withClock, longAgo
  // Traits of texts.
  case lowerCase, upperCase, titleCase, identifier, withDigits, startsWithDigit, endsSentence, nonASCII,
    manyLines
  case markup, withPlaceholder, withPronoun, withAt, fileName
  /// The text only repeats its key, as the UI label `First name` does under `firstName`.
  case repeatsName
  /// The value is an item of a list.
  case listed
  /// The value is a position that was guessed from its numbers, without a name such as `lat`.
  case guessedPoint
}

/// The traits and size class of one value, as a bit set.
struct ValueTraits {
  /// The lower bounds of the size classes for numbers.
  private static let magnitudes: [Double] = [
    1, 2, 5, 12, 25, 45, 70, 100, 140, 220, 500, 2000, 1e4, 1e5, 1e7, 1e9, 1e11, 1e14,
  ]
  /// The lower bounds of the size classes for texts, in words.
  private static let lengths: [Int] = [2, 3, 5, 9, 17, 33]
  private static let firstMagnitudeBit: Int = 32
  private static let firstLengthBit: Int = 52

  /// One bit for each ``ValueTrait``, followed by one for each size class.
  private(set) var bits: UInt64 = 0

  init(of value: Value, as form: ValueForm, named name: Bytes) {
    switch form {
    case .number, .longNumber: describe(number: value)
    case .date: describe(date: value)
    case .text, .link, .contact: describe(text: value.bytes ?? Bytes(), named: name)
    case .point, .userID, .deviceID: break
    }
  }

  /// Whether the value is a text of five or more words.
  var isSentence: Bool { bits >> (Self.firstLengthBit + Self.lengths.count { $0 <= 5 }) != 0 }

  mutating func add(_ trait: ValueTrait, if holds: Bool = true) { if holds { bits |= 1 << trait.rawValue } }

  private mutating func describe(number value: Value) {
    let number = value.number ?? value.bytes?.quantity ?? 0
    let size = abs(number)
    bits |= 1 << (Self.firstMagnitudeBit + Self.magnitudes.count { size >= $0 })
    add(.negative, if: number < 0)
    add(.fraction, if: size != size.rounded())
    add(.fineFraction, if: abs(size * 100 - (size * 100).rounded()) > 1e-3)
    add(.storedAsText, if: value.bytes != nil)
    add(.withUnit, if: value.number == nil)
    add(.unixTime, if: value.isUnixTime)
    add(.appleTime, if: (3e8..<1.1e9).contains(number))
    add(.compactDate, if: (19_000_101..<21_000_000).contains(number))
    add(.longAgo, if: (19_000_101..<20_100_000).contains(number))
  }

  private mutating func describe(date value: Value) {
    guard let text = value.bytes else {
      if case .date(let seconds) = value { add(.longAgo, if: seconds < 3e8) }
      return add(.withClock)
    }
    add(.withClock, if: text.holds(":") && text.find("00:00:00") == nil)
    let year = text.split { !$0.isDigit }.first { $0.count == 4 }.flatMap { Int(Bytes($0).string) }
    add(.longAgo, if: year ?? .max < 2010)
  }

  private mutating func describe(text whole: Bytes, named name: Bytes) {
    let text = whole.slice(upTo: 240)
    var words = 0
    var capitals = 0
    var previous = UInt8(ascii: " ")
    var hasUpper = false
    var hasLower = false
    var wide = 0
    for byte in text {
      defer { previous = byte }
      // Fast path: most bytes are lower-case letters after a letter or a space, which affect no other trait.
      if byte.isLower, previous.isLetter || previous.is(" ") {
        hasLower = true
        words += previous.is(" ") ? 1 : 0
        continue
      }
      if byte.is(" ") { continue }
      if previous.isSpace, !byte.isSpace {
        words += 1
        capitals += byte.isLower ? 0 : 1
      }
      hasUpper = hasUpper || byte.isUpper
      hasLower = hasLower || byte.isLower
      wide += byte >= 0xE3 ? 1 : 0
      add(
        .identifier, if: byte.is("_") || previous.isLower && byte.isUpper || previous.is(".") && byte.isLetter
      )
      add(.withPlaceholder, if: byte.is("{") || previous.is("%") && "@sd1".utf8.contains(byte))
      add(.markup, if: previous.is("<") && (byte.isLetter || byte.is("/")))
      add(.withDigits, if: byte.isDigit)
      add(.nonASCII, if: byte >= 0x80)
      add(.manyLines, if: byte.is("\n"))
      add(.withAt, if: byte.is("@"))
    }
    // Chinese and Japanese have no spaces, so count every two of their characters as a word.
    let length = max(words, wide / 2)
    bits |= 1 << (Self.firstLengthBit + Self.lengths.count { length >= $0 })
    add(.lowerCase, if: !hasUpper)
    add(.upperCase, if: !hasLower)
    add(.titleCase, if: capitals == words)
    add(.startsWithDigit, if: text.first?.isDigit == true)
    add(.endsSentence, if: whole.last.map(".?!".utf8.contains) == true)
    add(.withPronoun, if: words > 1 && Language.hasPronoun(text))
    add(
      .fileName, if: whole.last?.isAlphanumeric == true && whole.suffix(5).dropLast(2).contains { $0.is(".") }
    )
    guard (2...48).contains(name.count), text.count <= 80 else { return }
    let own = text.keeping { $0.isLetter }.lowered
    let named = name.keeping { $0.isLetter }.lowered
    add(.repeatsName, if: named.count >= 2 && (own == named || named.count >= 8 && own.find(named) != nil))
  }
}
