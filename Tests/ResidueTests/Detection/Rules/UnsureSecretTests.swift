import ResidueKit
import Testing

@Suite struct UnsureSecretTests {
  private static let lasting = "Expires=Wed, 09 Jun 2027 10:18:14 GMT; Secure"
  private static let cookie = Bytes(utf8: #"{"Set-Cookie": "zq=fAk3x8Kq2ZtR9vLw4NpQ7mBc; \#(lasting)"}"#)

  private func status(of text: String) throws -> Int32 {
    try scan(["Documents/a.txt": Bytes(utf8: text.replacing("VALUE", with: "fAk3x8Kq2ZtR9vLw4NpQ7mBc"))])
      .verdict.exitCode
  }

  @Test(arguments: [
    "Set-Cookie: zq=VALUE; \(lasting)",
    #"{"Date": "Wed, 02 Jun 2027 10:18:14 GMT", "Set-Cookie": "zq=VALUE; \#(lasting)"}"#,
    #"{"Name": "zq", "Value": "VALUE", "Domain": "example.com", "HttpOnly": "TRUE", "Expires": "2027-06-09T10:18:14.000Z"}"#,
    "GET https://example.com/auth/verify?code=482913&lang=en done",
    #"POST https://example.com/v1/login {"code": "482913"}"#,
    #"{"url": "/2fa", "body": {"authCode": 482913}}"#,
    #"{"url": "/2fa", "body": {"code": "482913", "deviceData": "a"}}"#,
    #"{"name": "sid", "value": "VALUE", "domain": "ad.example.com"}"#,
  ])
  func needsReview(text: String) throws { #expect(try status(of: text) == 3) }

  @Test(arguments: [
    #"{"Date": "Wed, 09 Jun 2027 09:48:14 GMT", "Set-Cookie": "zq=VALUE; \#(lasting)"}"#,
    "Set-Cookie: zq=VALUE; Expires=Thu, 01 Jan 1970 00:00:01 GMT; Secure",
    "Set-Cookie: uid=VALUE; Domain=.criteo.com; \(lasting); HttpOnly",
    #"{"name": "sid", "value": "VALUE", "domain": ".doubleclick.net"}"#,
    #"{"Set-Cookie": "BIGipServerpool=VALUE; \#(lasting); HttpOnly"}"#,
    #"{"url": "/login", "response": {"code": 100000}}"#, #"{"token_pk": "VALUE"}"#,
    #"{"provider": "hcaptcha", "token": "VALUE"}"#, #"{"type": "passport_renewal", "number": "20260123"}"#,
  ])
  func passes(text: String) throws { #expect(try status(of: text) == 0) }

  @Test(arguments: [
    #"{"Set-Cookie": "AWSELBAuthSessionCookie-0=VALUE; \#(lasting); HttpOnly"}"#,
    #"{"loginWithCaptcha": {"data": {"token": "VALUE"}}}"#, #"{"passports": [{"no": 900000123}]}"#,
    "type,number\npassport,X0000123\n",
  ])
  func fails(text: String) throws { #expect(try status(of: text) == 1) }

  @Test func aSureRuleNamesACookieFirst() throws {
    let header = #"{"Set-Cookie": "zq=fAk3x8Kq2ZtR9vLw4NpQ7mBc; \#(Self.lasting); HttpOnly"}"#
    let report = try scan(["Documents/a.json": Bytes(utf8: header)])
    #expect(report.findings.map(\.rule) == ["token.sign-in-cookie"])
    #expect(report.findings[0].review == nil)
  }

  @Test func applesAppsAndBundlesAskForNoReview() throws {
    let metadata = try binaryPlist(["MCMMetadataIdentifier": "com.apple.news", "MCMMetadataContentClass": 2])
    let apples = try scan([
      ".com.apple.mobile_container_manager.metadata.plist": metadata, "Documents/a.json": Self.cookie,
    ])
    let folder = try Scratch()
    try folder.write("Bank.app/Info.plist", try binaryPlist(["CFBundleIdentifier": "com.example.bank"]))
    try folder.write("Bank.app/a.json", Self.cookie)
    let bundled = try withExtendedLifetime(folder) { try Scan(path: folder["Bank.app"]).run() }
    for report in [apples, bundled] {
      #expect(report.findings.map(\.guess) == [true])
      #expect(report.findings.map(\.review) == [nil])
      #expect(report.verdict.passes)
    }
  }

  @Test func theCommandsAgree() throws {
    let residue = try CommandRunner()
    try residue.scratch.write("app/Documents/a.json", Self.cookie)
    try residue.scratch.write("empty/Documents/a.txt", text: "a")
    let scan = try residue("scan", "app", "--json", "base.json")
    #expect(scan.status == 3)
    #expect(scan.output.contains("NEEDS REVIEW"))
    let fingerprint = try residue("scan", "app", "--json", "-").report().findings[0].fingerprint
    #expect(try residue("scan", "app/Documents/a.json").status == 3)
    #expect(try residue("merge", "base.json", "base.json").status == 3)
    #expect(try residue("diff", "empty", "app").status == 3)
    #expect(try residue("logout", "app", "app", "--fail-on", "medium").status == 3)
    #expect(try residue("logout", "app", "app").status == 1)
    #expect(try residue("scan", "app", "--baseline", "base.json").status == 0)
    #expect(try residue("show", "app", String(fingerprint.prefix(12))).status == 0)
    #expect(try residue("extract", "app", "--out", "extracted").status == 0)
    try residue.scratch.write("residue.json", text: #"{"severity": {"token.possible-cookie": "info"}}"#)
    #expect(try residue("scan", "app").status == 0)
    #expect(try residue("merge", "base.json", "base.json").status == 0)
  }
}
