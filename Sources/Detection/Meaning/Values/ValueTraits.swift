import ResidueModel

/// One thing about how a value is written. The network is told these, and never a number itself.
enum ValueTrait: Int {
  // Of a number.
  case negative, fraction, fineFraction, storedAsText, withUnit, unixTime, appleTime, compactDate
  // Of a date.
  case withClock, longAgo
  // Of a text.
  case lowerCase, upperCase, titleCase, identifier, withDigits, startsWithDigit, endsSentence, nonASCII,
    manyLines
  case markup, withPlaceholder, withPronoun, withAt, fileName
  /// It is its own name in words, as `First name` is under `firstName`.
  case repeatsName
  /// It is an item of a list.
  case listed
  /// The lexicon does not know the names of these coordinates.
  case guessedPoint
}

/// The traits of one value, and its size.
struct ValueTraits {
  /// The classes of size start at these bounds, for a number and for the words of a text.
  private static let magnitudes: [Double] = [
    1, 2, 5, 12, 25, 45, 70, 100, 140, 220, 500, 2000, 1e4, 1e5, 1e7, 1e9, 1e11, 1e14,
  ]
  private static let lengths: [Int] = [2, 3, 5, 9, 17, 33]
  private static let (firstMagnitude, firstLength): (Int, Int) = (32, 52)

  /// A bit for each ``ValueTrait``, and then for each class of size.
  private(set) var bits: UInt64 = 0

  init(of value: Value, as form: ValueForm, named name: Bytes) {
    switch form {
    case .number, .longNumber: describe(number: value)
    case .date: describe(date: value)
    case .text, .link, .contact: describe(text: value.bytes ?? Bytes(), named: name)
    case .point, .userID, .deviceID: break
    }
  }

  /// Whether it is a text of five words or more.
  var isSentence: Bool { bits >> (Self.firstLength + Self.lengths.count { $0 <= 5 }) != 0 }

  mutating func add(_ trait: ValueTrait, if holds: Bool = true) { if holds { bits |= 1 << trait.rawValue } }

  private mutating func describe(number value: Value) {
    let number = value.number ?? value.bytes?.quantity ?? 0
    let size = abs(number)
    bits |= 1 << (Self.firstMagnitude + Self.magnitudes.count { size >= $0 })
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
    var (words, capitals, previous) = (0, 0, UInt8(ascii: " "))
    var hasUpper = false
    var hasLower = false
    var wide = 0
    for byte in text {
      defer { previous = byte }
      // Most bytes are small letters after a letter or a space, which have only one thing to say.
      if byte.isLower, previous.isLetter || previous.is(" ") {
        hasLower = true
        words += previous.is(" ") ? 1 : 0
        continue
      }
      if byte.is(" ") { continue }
      if previous.isSpace, !byte.isSpace {
        (words, capitals) = (words + 1, capitals + (byte.isLower ? 0 : 1))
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
    // In a script without spaces, two characters of three bytes each are about a word.
    let length = max(words, wide / 2)
    bits |= 1 << (Self.firstLength + Self.lengths.count { length >= $0 })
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
    let (own, named) = (text.keeping { $0.isLetter }.lowered, name.keeping { $0.isLetter }.lowered)
    add(.repeatsName, if: named.count >= 2 && (own == named || named.count >= 8 && own.find(named) != nil))
  }
}
