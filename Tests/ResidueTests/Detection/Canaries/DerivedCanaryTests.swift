import Foundation
import ResidueKit
import Testing

/// A canary that is stored as PBKDF2, beside its salt and its number of rounds. Python derives the hashes.
@Suite struct DerivedCanaryTests {
  private static let pin = "739154"
  private static let salt: Bytes = "FAKE-salt-\u{1}\u{2}\u{3}456"

  private func findings(of stored: String, hash: String, rounds: Int = 2000) throws -> [[String]] {
    let derived = try python(["hashlib.pbkdf2_hmac('\(hash)', b'\(stored)', v, 2000)"], onBytes: Self.salt)[0]
    let asData: [String: Any] = ["salt": Data(Self.salt), "iterations": rounds, "hash": Data(derived)]
    let asText =
      #"{"salt": "\#(Data(Self.salt).base64EncodedString())", "rounds": \#(rounds), "pinHash": "\#(derived.hex)"}"#
    let report = try scan([
      "Documents/a.plist": binaryPlist(["lock": asData]), "Documents/b.json": Bytes(utf8: asText),
    ]) {
      $0.canaries = [try Canary(label: "pin", value: Self.pin)]
    }
    return report.findings.filter { $0.canary != nil }.map { Array($0.occurrences[0].trail.suffix(2)) }
  }

  @Test(arguments: ["sha1", "sha256", "sha512"]) func itIsFoundAsDataAndAsText(hash: String) throws {
    #expect(try findings(of: Self.pin, hash: hash) == [["salted", hash], ["salted", hash]])
  }

  @Test(arguments: [
    ("a.json", #"{"nonce": "c19b2d", "h": "HASH"}"#),
    ("a.json", #"{"h": "HASH", "n": 4, "userId": "c19b2d"}"#),
    ("a.json", #"{"url": "https://example.com/ping?u=jo&t=HASH&s=c19b2d"}"#),
    ("a.log", "17:19:55 GET https://example.com/ping?t=HASH&salt=c19b2d failed\n"),
  ])
  func theSaltMayHaveAnyName(file: String, text: String) throws {
    for (stored, count) in [(Self.pin, 1), ("739155", 0)] {
      let hash = try python(["hashlib.md5(b'\(stored)' + v).digest()"], onBytes: "c19b2d")[0].hex
      let report = try scan(["Documents/" + file: Bytes(utf8: text.replacing("HASH", with: hash))]) {
        $0.canaries = [try Canary(label: "pin", value: Self.pin)]
      }
      #expect(
        report.findings.count { $0.canary != nil && $0.occurrences[0].trail.suffix(2) == ["salted", "md5"] }
          == count)
    }
  }

  @Test func aSaltedHashIsFoundAfterThoseOfOtherAccounts() throws {
    let hash = try python(["hashlib.md5(b'\(Self.pin)' + v).digest()"], onBytes: "c19b2d")[0].hex
    var random = SeededRandom(37)
    let rows = ((0..<100).map { _ in random.bytes(16).hex } + [hash]).map {
      #"{"s": "c19b2d", "h": "\#($0)"}"#
    }
    let report = try scan(["Documents/a.json": Bytes(utf8: "[\(rows.joined(separator: ","))]")]) {
      $0.canaries = [try Canary(label: "pin", value: Self.pin)]
    }
    #expect(report.findings.compactMap(\.canary) == ["pin"])
  }

  @Test func anotherValueOrOtherRoundsAreNoMatch() throws {
    #expect(try findings(of: "739155", hash: "sha256").isEmpty)
    #expect(try findings(of: Self.pin, hash: "sha256", rounds: 2001).isEmpty)
  }
}
