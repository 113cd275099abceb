import Foundation
import ResidueModel
import Testing

@testable import ResidueDetection

/// The quick searches against plain ones.
struct SearchingTests {
  private static let alphabet = "abcXYZ0129+/-_"

  private func text(_ random: inout SeededRandom, others: String) -> String {
    (0..<random.int(0..<5)).map { _ in
      random.text(random.int(0..<70), from: Self.alphabet) + random.text(random.int(0..<3), from: others)
    }.joined()
  }

  private func ranges(of pattern: String, in text: String) throws -> [Range<Int>] {
    try #require(CompiledRegex(pattern)).ranges(in: Bytes(utf8: text))
  }

  @Test func runsAreThoseOfAPattern() throws {
    var random = SeededRandom(1)
    for _ in 0..<500 {
      let text = text(&random, others: " .=é@[`{")
      #expect(try Runs.encoded(in: Bytes(utf8: text)) == ranges(of: #"[\w+/-]{16,}"#, in: text))
      let words = text.filter { !"+/-".contains($0) }
      #expect(
        try Runs.alphanumeric(in: Bytes(utf8: words), shortest: 17)
          == ranges(of: "[a-zA-Z0-9]{17,}", in: words))
    }
  }

  @Test(arguments: [1, 15, 16, 17, 40, 600])
  func traitsAreSeenWhereverTheByteStands(length: Int) {
    let traits: [(String, TextTraits)] = [
      ("=", .equals), (":>", .colon), ("%&\\", .escape), ("\n\r", .newline), ("09", .digit), ("AZ", .upper),
      ("é", .nonASCII), ("\0\u{8}\u{E}\u{1F}", .control), ("\t\u{1B} /@[z\u{7F}", []),
    ]
    for (members, trait) in traits {
      for byte in members.utf8 {
        for place in [0, length / 2, length - 1] {
          #expect(TextTraits(of: Bytes((0..<length).map { $0 == place ? byte : 0x61 })) == trait)
        }
      }
    }
  }

  /// The numbers of literals lead to each way of dividing them into passes, and to each size of sieve.
  @Test(arguments: [(1..<4, 5), (2..<6, 30), (5..<12, 30), (8..<40, 30), (4..<40, 600), (6..<60, 4200)])
  func literalsAreFoundWhereAPlainSearchFindsThem(lengths: Range<Int>, count: Int) {
    var random = SeededRandom(UInt64(lengths.count))
    let literals = (0..<count).map { _ in random.text(random.int(lengths), from: Self.alphabet) }
    let matcher = LiteralMatcher(literals.map(Bytes.init(utf8:)))
    let positions = Dictionary(grouping: literals.indices) { Bytes(utf8: literals[$0].lowercased()) }
    for _ in 0..<100 {
      let planted = literals[random.int(0..<literals.count)].uppercased()
      let text = Bytes(utf8: text(&random, others: " ") + planted + random.text(random.int(0..<9)))
      let lower = Bytes(text.map(\.lowered))
      let expected = lower.indices.flatMap { start in
        lengths.filter { start + $0 <= lower.count }
          .flatMap { positions[lower.slice(start..<start + $0)] ?? [] }.map { [$0, start] }
      }.sorted { $0.lexicographicallyPrecedes($1) }
      let found = matcher.matches(in: text).map { [$0.literal, $0.range.lowerBound] }
      #expect(found.sorted { $0.lexicographicallyPrecedes($1) } == expected)
    }
  }

  @Test func layoutsAreFoundWhereTheirPatternsAre() throws {
    let pairs = [("99_9", #"\d\d[ :-]\d"#), ("AAh", "[A-Z]{2}[0-9a-fA-F]"), ("+9#", #"\+\d[\d (),-]"#)]
    let matcher = LayoutMatcher(Array(repeating: pairs.map { Bytes(utf8: $0.0) }, count: 10).flatMap(\.self))
    var random = SeededRandom(2)
    for _ in 0..<300 {
      let text = text(&random, others: " :(")
      let present = try pairs.map { try !ranges(of: $0.1, in: text).isEmpty }
      #expect(matcher.matches(in: Bytes(utf8: text)) == (0..<30).filter { present[$0 % 3] })
    }
  }
}
