import ResidueDetection
import ResidueModel
import Testing

@testable import ResidueReporting

@Suite struct IssueWordingTests {
  private static let login = Bytes(
    utf8:
      #"{"password": "Fake-Horse-7", "access_token": "q8Xw3LmZ0pR7vT2yB5nK", "email": "jo.fake@example.org"}"#
  )

  private func issue(_ findings: Finding..., edit: (inout Report) -> Void = { _ in }) -> ReportIssue {
    Bank.report(findings) { edit(&$0) }.openIssues[0]
  }

  @Test(arguments: [
    ("sqlite", "Documents/Chat.sqlite", "The database Chat.sqlite keeps"),
    ("sqlite", "Documents/Spaces-9188040D-6C67-4C5B-B112-36A304B66DAD.db", "The database Spaces….db keeps"),
    ("file", "Library/Caches/profiles/A1B45C7AD2D36812F84D02FE91935978", "A file in profiles keeps"),
    ("file", "Documents/users/‹redacted›.json", "A file in users keeps"),
    ("cookies", "Library/Cookies/Cookies.binarycookies", "The cookie store in Cookies.binarycookies keeps"),
    ("preferences", Bank.preferences, "Preferences keep"), ("url-cache", Bank.cache, "The HTTP cache keeps"),
  ])
  func aTitleNamesItsStore(carver: String, path: String, start: String) {
    #expect(issue(Bank.finding("token.access", carver: carver, path: path)).title == start + " a token")
  }

  @Test func amongSeveralAppsATitleNamesTheApp() {
    let title = issue(Bank.finding("token.access")) {
      $0.apps.append(App(id: "com.example.shop", kind: "app"))
    }.title
    #expect(title == "Preferences of com.example.bank keep a token")
  }

  @Test func oneImpactAndOneFixStandForAllFindings() throws {
    let issue = try scan(["Documents/a.log": Self.login]).openIssues[0]
    #expect(
      issue.impact
        == "Whoever reads this data could sign in with the password, act as the user until the session "
        + "ends and identify people.")
    #expect(
      issue.fix.hasPrefix(
        "Remove the log statement, or use os.Logger with privacy: .private. Drop the password"))
    #expect(issue.fix.sentences.count == 3)
    #expect(issue.fixes.joined().contains("even private values"))
  }

  @Test func everyRuleGivesShortTextsForAClient() {
    let findings = Rule.builtIn.map { rule in
      Bank.finding(rule.id, severity: rule.severity) {
        $0.why = rule.why
        $0.fix = [StoreKind.urlCache.advice.fix ?? "", rule.fix]
      }
    }
    for issue in findings.map({ issue($0) }) + Bank.report(findings).openIssues {
      #expect((1...3).contains(issue.impact.sentences.count))
      #expect((1...3).contains(issue.fix.sentences.count))
      #expect(issue.fix.hasPrefix("Use URLSessionConfiguration"))
      #expect(!issue.fixes.joined().contains("Check "))
    }
    let harmless = Rule.builtIn.filter { $0.kind != nil && $0.severity >= .medium && $0.harm == nil }
    #expect(harmless.map(\.id) == [])
  }

  @Test func aGuessIsWordedAsOne() {
    let guess = Bank.finding("personal.message", severity: .low, location: "c3") { $0.guess = true }
    #expect(issue(guess).impact.hasPrefix("If the scan's guess is right, whoever reads"))
    #expect(issue(guess).fix.hasPrefix("If the guess is right, keep only"))
    let mixed = issue(guess, Bank.finding("token.access"))
    #expect(
      mixed.impact.hasSuffix("If the scan's guess is right, they could also read private conversations."))
    #expect(!mixed.fix.contains("messages"))
  }

  @Test func anSDKIsNamedInItsFix() {
    let finding = Bank.finding("token.access") {
      $0.sdk = "Sentry"
      $0.fix = ["Sentry wrote this. It keeps events. Strip the value.", "Revoke it."]
    }
    #expect(issue(finding).fix.hasPrefix("In Sentry, strip the value. Keep tokens"))
  }

  @Test(arguments: [
    (BackupReach.certain, "was found in a backup"), (.likely, "probably someone with a backup"),
    (.excluded, "Only someone with a full extraction"), (.unknown, "does not show whether backups"),
  ])
  func theBackupDecidesWhoCouldReadIt(reach: BackupReach, words: String) {
    #expect(issue(Bank.finding { $0.backup = reach }).exposure.contains(words))
  }

  @Test func theWeakestFileDecidesWhoCouldReadIt() {
    let locked = Bank.finding(location: "a") { ($0.backup, $0.protectionClass) = (.excluded, 1) }
    #expect(issue(locked).exposure.hasSuffix("only while the device is unlocked."))
    let mixed = issue(locked, Bank.finding(location: "b")).exposure
    #expect(mixed.contains("some of the data"))
    #expect(!mixed.contains("Only"))
    #expect(!mixed.contains("unlocked"))
  }

  @Test func theStepsLeadToTheWorstFinding() {
    let found = issue(Bank.finding("canary", severity: .high), Bank.finding(location: "b")) {
      $0.options.logout = true
    }
    #expect(found.reproduction.first == "Use the app, and type in the test value “password”, then log out.")
    #expect(found.reproduction.last == "Look at \(Bank.preferences) › accessToken.")
    #expect(found.command.hasSuffix("--reveal --canaries FILE"))
  }
}
