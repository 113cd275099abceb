import Foundation
import ResidueKit
import Testing

@Suite struct SignInTests {
  private static let password = "Fake-Horse7"
  private static let token = "FAKE0f4k3T0k3nFAKE9zq7Xw2B"

  private static func base64(_ text: String) -> String { Data(text.utf8).base64EncodedString() }

  private func logged(_ text: String) -> [String] { Walk(Field("", .string(text), role: .message)).values }

  @Test(arguments: [
    #"SEND <auth mechanism="PLAIN">\#(base64("\0jo\0" + password))</auth>"#,
    "C: AUTH PLAIN\nS: 334\nC: \(base64("admin\0jane\0" + password))\nS: 235 ok",
    "wrote \(base64("\0jane\0" + password)) to the socket",
    "C: AUTH LOGIN\nC: \(base64("jo"))\nC: \(base64(password))\nC: QUIT",
    "S: 334 UGFzc3dvcmQ6\r\nC: \(base64(password))\r\nS: 235 ok",
    #"C: A001 LOGIN jane "\#(password)""#, "1.12 LOGIN jane \(password)",
    #"> b'KFHD1 LOGIN jane "\#(password)"\r\n'"#,
    "> USER jane\n< 331 go on\n> PASS \(password)\n< 230", "PASS \(password)\r\nNICK jane",
    "PRIVMSG NickServ :IDENTIFY jane \(password)", "machine example.com login jane password \(password)",
    "the password is \(password).", #"using password "\#(password)" now"#,
    "GET /query?db=a&u=jo&p=\(password) 200", "https://example.com/a?p=Fake%2DHorse7&u=jo",
    "https://example.com/rest/ping.view?u=jo&p=enc:\(Bytes(utf8: password).hex)&v=1.16.1",
  ])
  func findsThePassword(text: String) { #expect(logged(text) == [Self.password]) }

  @Test(arguments: [
    ("SET refresh_token \(token) 0", "token.refresh"),
    (#"ran "SET" "access_token" "\#(token)""#, "token.access"),
    ("got refresh token \(token)", "token.refresh"),
    ("registered device token \(token)", "identifier.push-token"),
    ("run --client-secret \(token)", "key.secret"),
    ("A1 AUTHENTICATE XOAUTH2 " + base64("user=jo\u{1}auth=Bearer \(token)\u{1}\u{1}"), "token.bearer"),
  ])
  func namesTheToken(text: String, rule: String) { #expect(rules(matching: text) == [rule]) }

  @Test(arguments: [
    "password reset failed", "token expired", "wrong password again!", "hashing password SHA256",
    "password step2 shown",
    "password 120ms", "token 0x600003a1c2d0f8e4", "next page token \(token)", "cache key \(token)",
    "token 0f4ce000-1111-4222-8333-0123456789ab", #"log("Your password " + name + "!")"#,
    "password attempts=3",
    "12:00:01.123 LOGIN button tapped", #"4711 LOGIN state "started""#, "A1 OK LOGIN completed successfully",
    #"A1 LOGIN jane "********""#, "250-AUTH LOGIN PLAIN\n250-8BITMIME\n250 SMTPUTF8", "PASS testLogin2",
    "https://example.com/a?u=jo&p=12345", "https://example.com/a?u=jo&p=profile",
    "https://example.com/a?u=jo&p=iPhone15",
    "https://example.com/a?p=\(password)",
    "https://example.com/share?u=https%3A%2F%2Fexample.org&p=\(password)",
  ])
  func leavesProseAlone(text: String) { #expect(logged(text).isEmpty) }

  @Test func anyPasswordIsFoundInSASLAndNeverPrinted() throws {
    var random = SeededRandom(35)
    let passwords = (0..<20).map { _ in "Fake" + random.bytes(Int.random(in: 1...20, using: &random)).hex }
    let messages = passwords.map { Self.base64("\0jane\0" + $0) }
    let log = messages.map { "2026-05-08 17:19:55 C: AUTH PLAIN \($0)\n" }.joined()
    #expect(logged(log).sorted() == passwords.sorted())
    let report = try scan(["Library/Logs/mail.log": Bytes(utf8: log)])
    let printed = String(decoding: try JSONEncoder().encode(report), as: UTF8.self)
    #expect(report.findings.map(\.rule) == ["password.login"])
    #expect(!(passwords + messages).contains { printed.contains($0) })
  }

  /// Whether the key in the preferences asks for a review, if the bundle has these files.
  private func asksForReview(_ name: String = "MistralAPIKey", bundle: [String: Bytes]) throws -> Bool {
    let scratch = try Scratch()
    let folder = "Application/0A1B2C3D-1111-4222-8333-944455566677"
    let data = "private/var/mobile/Containers/Data/\(folder)"
    let app = "private/var/containers/Bundle/\(folder)/Bank.app"
    try scratch.write(
      data + "/.com.apple.mobile_container_manager.metadata.plist",
      binaryPlist(["MCMMetadataIdentifier": "com.example.bank"]))
    try scratch.write(data + "/Library/Preferences/com.example.bank.plist", binaryPlist([name: Self.token]))
    try scratch.write(app + "/Info.plist", binaryPlist(["CFBundleIdentifier": "com.example.bank"]))
    for (path, bytes) in bundle { try scratch.write("\(app)/\(path)", bytes) }
    let report = try withExtendedLifetime(scratch) { try Scan(path: scratch.path).run() }
    #expect(report.findings.map(\.rule) == ["key.client"])
    return report.verdict.exitCode == 3
  }

  @Test func anAPIKeyAsksForAReviewOnlyIfAReadableBundleLacksIt() throws {
    func executable(_ text: String = "", cryptid: UInt32 = 0) -> Bytes {
      let header = Bytes(littleEndian: 0xFEED_FACF, 0x100_000C, 0, 2, 1, 24, 0, 0, 0x2C, 24, 0, 0, cryptid, 0)
      return Bytes(joining: [header, Bytes(utf8: text)])
    }
    #expect(try asksForReview(bundle: ["Bank": executable()]))
    #expect(try !asksForReview("AmplitudeAPIKey", bundle: ["Bank": executable()]))
    #expect(try !asksForReview(bundle: ["Bank": executable(Self.token)]))
    #expect(
      try !asksForReview(bundle: ["Bank": executable(), "Frameworks/A.framework/A": executable(Self.token)]))
    #expect(
      try !asksForReview(bundle: ["Bank": executable(), "a.dll": Bytes(Self.token.utf8.flatMap { [$0, 0] })]))
    #expect(try !asksForReview(bundle: ["Bank": executable(cryptid: 1)]))
    #expect(try !asksForReview(bundle: [:]))
  }
}
