import ResidueKit
import Testing

/// A folder is an app's bundle by what it holds, and not by its name.
@Suite struct BundleTests {
  private static let chat: Bytes = #"[{"sender": "jo", "time": 1778260795, "text": "See you at nine"}]"#

  @Test(arguments: ["com.example.app", "Notes.app", "Library/Caches/com.example.app"])
  func aNameHidesNothing(folder: String) throws {
    let report = try scan([
      "\(folder)/chat.json": Self.chat, "\(folder)/Info.plist": binaryPlist(["version": 1]),
    ])
    #expect(report.findings.map(\.rule) == ["personal.message"])
    #expect(report.findings.allSatisfy { !$0.title.contains("bundle") })
    #expect(report.findings.map(\.backup) == [folder.hasPrefix("Library") ? .excluded : .likely])
  }

  @Test func aNameHidesNothingOutsideContainers() throws {
    let scratch = try Scratch(container: [:])
    let source = try scratch.write(tree: ["dump/com.example.app/chat.json": Self.chat])
    #expect(try Scan(path: source).run().findings.map(\.rule) == ["personal.message"])
  }

  @Test func aBundleBesideTheDataHoldsOnlySamples() throws {
    let info = try binaryPlist(["CFBundleIdentifier": "com.example.bank"])
    #expect(try scan(["Bank.app/a/chat.json": Self.chat, "Bank.app/Info.plist": info]).findings.isEmpty)
    #expect(try scan(["Bank.app/a/chat.json": Self.chat, "Bank.app/Bank": "code"]).findings.isEmpty)
  }

  @Test func aStoredPathIsNoBundleIfItsFolderIsNamedAfterABundleID() {
    #expect(["Bank.app/a", "Booking.com.app/a", "bank.app/a/b"].allSatisfy(isBundlePath))
    #expect(
      !["com.example.app/a", "io.fake.bank.app/a", "Documents/Bank.app/a", "Bank.app"].contains(
        where: isBundlePath))
  }
}
