import Foundation
import ResidueFormats
import ResidueKit
import ResidueModel
import Testing

/// PyPI's `lzstring` wrote each form of `plain`.
struct LZStringTests {
  private static let plain: Bytes = #"""
    {"user":"Zoë Ωmega 北京","note":"aaaaaaaaa\#
    aaa abababab, the quick brown fox jumps over the lazy dog?","memo":"Fake-Typed-Value-1"}
    """#
  private static let base64: String = """
    N4IgrgzgpgTiBcIBaB7A1wAkJXABbKBzAQw0HRlQGrkQAaEAOxQBcoERDW33WNCAjHv7yhnoALKBgCOYAJYBjANYZuMFAHca\
    GAGYoAHhgBWYHAAcIGFADdYQ0RgA2hAF4BPDABMU+APxUQeHCmYAMUI5KABaABUnIyhXMIA1QlswcIBGEABfIA==
    """
  private static let uriSafe: String = """
    N4IgrgzgpgTiBcIBaB7A1wAkJXABbKBzAQw0HRlQGrkQAaEAOxQBcoERDW33WNCAjHv7yhnoALKBgCOYAJYBjANYZuMFAHca\
    GAGYoAHhgBWYHAAcIGFADdYQ0RgA2hAF4BPDABMU+APxUQeHCmYAMUI5KABaABUnIyhXMIA1QlswcIBGEABfIA
    """
  private static let utf16: Bytes =
    Hex.decode(
      """
      e11b4b08bc41800a30272817f002e01ea06b2909202eea16b80350045a6870197c0d20444034d1032b20244a3a22176e\
      882c43209f0fc13c604fea022003b8236b0083008b008e064818fc015034b80120508078d302e0010101a5013b003056\
      ac6856002042215e381e6c00102a1104a328e261e04c3403e911212020344715b411ec1526104554a3592142400c7f00\
      20102000
      """) ?? Bytes()
  private static let raw: Bytes =
    Hex.decode(
      """
      8237ae20e00c04a605e201c21e68d7c0240070256c0173a00c011d345019b91a011000a1143b720111816d0d58f780d0\
      7b8ccafbe819b2008081982396008c015803e36600051a770118a098e10115801c981c0061200d4010d618d1da000510\
      13e000c3141303f851f18707660a310039420028005a27152823305735805b42703046800010205f0000
      """) ?? Bytes()

  private static let forms: [(stored: Bytes, packing: LZString.Packing)] = [
    (Bytes(utf8: base64), .base64), (Bytes(utf8: uriSafe), .base64), (utf16, .utf16(bits: 15)),
    (raw, .utf16(bits: 16)), (TextEncoding.utf8(fromUTF16: utf16, bigEndian: false), .utf8(bits: 15)),
    (TextEncoding.utf8(fromUTF16: raw, bigEndian: false), .utf8(bits: 16)),
    (Bytes(raw.indices.map { raw[$0 ^ 1] }), .bytes),
  ]

  private func report(on stored: Bytes) throws -> Report {
    try scan(["Documents/state": stored]) {
      $0.canaries = [try Canary(label: "typed", value: "Fake-Typed-Value-1")]
    }
  }

  @Test(arguments: forms.indices) func eachFormExpandsAndIsSearched(form: Int) throws {
    let (stored, packing) = Self.forms[form]
    #expect(LZString(stored, packing)?.expand(limit: 1000).bytes == Self.plain)
    #expect(LZString(stored, packing)?.expand(limit: 50).ending == .pastLimit)
    let found = try report(on: stored)
    #expect(found.findings.contains { $0.canary != nil && $0.occurrences[0].trail.contains("lz-string") })
    #expect(found.coverage.gaps.isEmpty)
    try expectSurvivesDamage("lz-string", sample: stored)
  }

  @Test func aLoneSurrogateInJSONKeepsItsBits() {
    let lead = String(repeating: #"\u3782"#, count: 12)
    #expect(Array(Escapes.backslashDecoded(Bytes(utf8: lead + #"\ud900"#)).suffix(3)) == [0xED, 0xA4, 0x80])
    #expect(Escapes.backslashDecoded(#"cut \ud900"#) == "cut \u{FFFD}")
  }

  @Test(arguments: forms.indices) func aCutStreamKeepsItsStartAndIsAGap(form: Int) throws {
    let (stored, packing) = Self.forms[form]
    let cut = stored.slice(upTo: stored.count - 16)
    let start = try #require(LZString(cut, packing)).expand(limit: 1000)
    #expect(start.ending == .damaged)
    #expect(start.bytes.count > 90)
    #expect(Self.plain.hasPrefix(start.bytes))
    #expect(try report(on: cut).coverage.gaps.count == 1)
  }

  @Test func itIsFoundInAQueryAndInALine() throws {
    for text in ["https://a.example/?a=1&state=\(Self.uriSafe)", "saved \(Self.base64) at noon\n"] {
      #expect(try report(on: Bytes(utf8: text)).findings.contains { $0.canary != nil })
    }
  }

  @Test func otherDataIsNeverTakenForIt() {
    var random = SeededRandom(35)
    for _ in 0..<2000 {
      let bytes = random.bytes(200)
      let text = Bytes(utf8: random.text(200))
      #expect(LZString.Packing.unicode.allSatisfy { LZString(bytes, $0)?.isCertain != true })
      #expect(LZString(text, .base64)?.isCertain != true)
    }
  }
}
