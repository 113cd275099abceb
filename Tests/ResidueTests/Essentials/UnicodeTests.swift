import Foundation
import ResidueEssentials
import Testing

/// Foundation, which the product does without, is the second implementation.
@Suite struct UnicodeTests {
  /// Up to Unicode 12, which every supported version of either library knows.
  private let scalars = ((0..<0x3400).map(\.self) + (0xAC00..<0xAD00) + (0xF900..<0xFB50))
    .compactMap { Unicode.Scalar(UInt32($0)) }.filter { ($0.properties.age?.major ?? 99) <= 12 }

  @Test func normalisesAsFoundationDoes() {
    let texts = scalars.map { "\($0)" } + ["Ka\u{308}se \u{1112}\u{1161}\u{11AB}", "q\u{307}\u{323}\0é", ""]
    let wrong = texts.filter { text in
      let parts = text.decomposedStringWithCanonicalMapping
      // `==` would take the forms for equal.
      return !text.decomposed.utf8.elementsEqual(parts.utf8)
        || !parts.composed.utf8.elementsEqual(parts.precomposedStringWithCanonicalMapping.utf8)
    }
    #expect(wrong.prefix(5) == [])
  }

  @Test func foldsLettersAsFoundationDoes() {
    let letters = scalars.filter { $0.properties.isAlphabetic && !$0.properties.isGraphemeExtend }
    let wrong = (letters.map { "\($0)" } + ["Ka\u{308}se Việt ёж がぎ"]).filter {
      $0.withoutDiacritics != $0.folding(options: .diacriticInsensitive, locale: nil)
    }
    #expect(wrong.prefix(5) == [])
  }

  @Test func trimsAsFoundationDoes() {
    #expect(scalars.filter { $0.isNewline != CharacterSet.newlines.contains($0) } == [])
    #expect(scalars.filter { $0.isBlank != CharacterSet.whitespaces.contains($0) } == [])
    #expect("\r\n a\n\u{301}b \r\n".trimming(where: \.isNewline) == " a\n\u{301}b ")
    #expect("\t\u{A0}".trimming(where: \.isBlank) == "")
  }
}
