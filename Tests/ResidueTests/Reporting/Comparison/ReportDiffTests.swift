import ResidueModel
import ResidueReporting
import Testing

struct ReportDiffTests {
  private func statuses(_ old: Report, _ new: Report, map: [String: String] = [:]) -> [FindingChange.Status] {
    ReportDiff(old: old, new: new, appMap: map).changes.map(\.status)
  }

  private func exitCode(_ old: Report, _ new: Report) -> Int32 {
    Verdict(ReportDiff(old: old, new: new)).exitCode
  }

  @Test func aReinstallIsNoChange() {
    let old = Bank.report([Bank.finding(carver: "sqlite", path: "tmp/log-2026-05-11.db")])
    let new = Bank.report([Bank.finding(carver: "sqlite", path: "tmp/log-2026-06-27.db")])
    let diff = ReportDiff(old: old, new: new)
    #expect(diff.changes.map(\.status) == [.unchanged])
    #expect(diff.newlyStored.isEmpty)
    #expect(Verdict(diff).exitCode == 0)
  }

  @Test func newAndGrownFindingsFail() {
    let old = Bank.report([Bank.finding()])
    let another = Bank.report([Bank.finding(), Bank.finding("canary", severity: .high)])
    let grown = Bank.report([Bank.finding { $0.distinctValues = 2 }])
    #expect(statuses(old, another) == [.new, .unchanged])
    #expect(statuses(old, grown) == [.grew])
    #expect([exitCode(old, another), exitCode(old, grown), exitCode(grown, old)] == [1, 1, 0])
  }

  @Test func lowAndAcceptedFindingsPass() {
    let accepted = Bank.finding { $0.accepted = Acceptance(reason: "Known", expires: nil) }
    #expect(exitCode(Bank.report(), Bank.report([Bank.finding("email", severity: .low), accepted])) == 0)
  }

  @Test func liveAgainstRemnantIsTiming() {
    let remnant = Bank.report([Bank.finding(state: .remnant)])
    let live = Bank.report([Bank.finding()])
    #expect(statuses(remnant, live) == [.unchanged])
    #expect(statuses(live, remnant) == [.unchanged])
  }

  @Test(arguments: [("", ""), ("", ".widget"), ("group.", ""), ("group.", ".shared")])
  func mappedAppsMatch(prefix: String, suffix: String) {
    func report(_ id: String) -> Report {
      let app = prefix + id + suffix
      return Bank.report([Bank.finding(app: app, path: "Library/Preferences/\(app).plist")], app: app)
    }
    let old = report("com.example.debug")
    let new = report(Bank.id)
    #expect(statuses(old, new, map: ["com.example.debug": Bank.id]) == [.unchanged])
    #expect(statuses(old, new, map: ["com.example.deb": Bank.id]) == [.new, .unverified])
    #expect(ReportDiff(old: old, new: new).notes.contains { $0.contains("--map-app") })
  }

  @Test func unidentifiedContainersMatchWhateverTheirFolders() {
    func report(_ folders: String...) -> Report {
      Bank.report(folders.map { Bank.finding(app: $0, path: "Documents/a") }) {
        $0.apps += folders.map { App(id: $0, kind: "app") }
        for index in $0.apps.indices.dropFirst() { $0.apps[index].identified = false }
      }
    }
    #expect(statuses(report("one"), report("two")) == [.unchanged])
    #expect(statuses(report("one"), report("two", "three")) == [.new, .unchanged])
    #expect(statuses(report("two", "three"), report("one")) == [.unverified, .unchanged])
  }

  @Test func proofMakesAFindingFixed() {
    let old = Bank.report([Bank.finding(), Bank.finding(carver: "sqlite", path: "Documents/a.db")])
    let elsewhere = Gap(app: Bank.id, path: "Documents/b/", reason: "permission denied")
    var encrypted = ArtifactSummary(carver: "sqlite", app: Bank.id, path: "Documents/a.db")
    encrypted.status = .encrypted
    #expect(statuses(old, Bank.report { $0.coverage.gaps = [elsewhere] }) == [.fixed, .fixed])
    #expect(statuses(old, Bank.report { $0.artifacts.append(encrypted) }) == [.fixed, .fixed])
    #expect(exitCode(old, Bank.report()) == 0)
  }

  @Test func aFileThatLeftTheBackupMayOnlyBeExcluded() {
    let leak = Bank.finding("canary", carver: "file", path: "Documents/a.json") { $0.backup = .certain }
    let old = Bank.report([leak]) { $0.source.kind = "backup" }
    #expect(statuses(old, Bank.report([]) { $0.source.kind = "backup" }) == [.unverified])
  }

  @Test func everyBlindSpotMakesItUnverified() {
    let path = "Library/Caches/run-1234/Cache.db"
    let leak = Bank.finding("canary", carver: "url-cache", path: path) { $0.backup = .excluded }
    let old = Bank.report([leak]) { $0.artifacts[1].$evidencePath = printable("Data/Application/\(path)") }
    func gap(_ path: String, app: String? = Bank.id) -> (inout Report) -> Void {
      { $0.coverage.gaps = [Gap(app: app, path: path, reason: "damaged")] }
    }
    let blindSpots: [String: (inout Report) -> Void] = [
      "file": gap("Library/Caches/run-9876/Cache.db"), "companion": gap(path + "-wal"),
      "folder": gap("Library/"), "container": gap("."), "source": gap(".", app: nil),
      "folder above the container": gap("Data/", app: nil),
      "canary": { $0.options.canaries = ["email"] }, "carver": { $0.options.carvers = [] },
      "kind": { $0.coverage.notInSource = ["url-cache"] },
      "folder kind": { $0.coverage.foldersNotInSource = ["Library/Caches"] },
      "app": { $0.apps = [] }, "backup": { $0.source.kind = "backup" },
      "single file": { $0.source.kind = "file" }, "bundle": { $0.source.kind = "bundle" },
      "only its bundle": { $0.artifacts[0].$path = printable("Bank.app/Info.plist") },
    ]
    #expect(statuses(old, Bank.report()) == [.fixed])
    for (name, edit) in blindSpots {
      var new = Bank.report([], edit)
      #expect(statuses(old, new) == [.unverified], "\(name)")
      #expect(exitCode(old, new) == 3, "\(name)")
      new.options.allowGaps = true
      #expect(exitCode(old, new) == 0, "\(name)")
    }
  }

  @Test func someFindingsNeedMoreThanAReadFile() {
    func status(_ finding: Finding, _ edit: (inout Report) -> Void) -> [FindingChange.Status] {
      var new = Bank.report([finding], edit)
      new.findings = []
      return statuses(Bank.report([finding]), new)
    }
    let unverified: [FindingChange.Status] = [.unverified]
    #expect(status(Bank.finding()) { $0.options.rules = ["email"] } == unverified)
    #expect(status(Bank.finding()) { $0.artifacts[0].status = .partial } == unverified)
    #expect(status(Bank.finding(carver: "snapshot", path: "a.ktx")) { $0.options.ocr = false } == unverified)
    #expect(status(Bank.finding("file.unprotected")) { _ in } == unverified)
    #expect(status(Bank.finding("file.unprotected")) { $0.artifacts[0].protectionClass = 1 } == [.fixed])
    #expect(status(Bank.finding(app: nil, path: "a")) { $0.options.apps = [Bank.id] } == unverified)
    #expect(
      status(Bank.finding(carver: "realm", path: "a")) { $0.artifacts[1].status = .encrypted } == unverified)
    let plainRealm = Bank.finding("realm.unencrypted", carver: "realm", path: "a")
    #expect(status(plainRealm) { $0.artifacts[1].status = .encrypted } == [.fixed])
    #expect(statuses(Bank.report([Bank.finding(path: "Bank.app/keys")]), Bank.report()) == unverified)
  }

  @Test func aFindingTakenOverByANewCanaryIsNotFixed() {
    let old = Bank.report([Bank.finding()]) { $0.options.canaries = [] }
    #expect(statuses(old, Bank.report([Bank.finding("canary")])) == [.new, .unverified])
  }

  @Test func onlyNewGapsFail() {
    func report(_ path: String, _ reason: String) -> Report {
      Bank.report { $0.coverage.gaps = [Gap(app: Bank.id, path: path, reason: reason)] }
    }
    #expect(exitCode(report("tmp/17.db", "cut at page 7"), report("tmp/42.db", "cut at page 9")) == 0)
    #expect(exitCode(report("tmp/a.db", "cut"), report("tmp/b.db", "cut")) == 3)
    #expect(exitCode(report(".", "the archive is cut off"), report(".", "too many files")) == 3)
  }

  @Test func listsWhatOnlyTheNewBuildStores() {
    func keys(_ names: String...) -> [InventoryItem] { names.map { InventoryItem(kind: .key, name: $0) } }
    let old = Bank.report { $0.artifacts[0].$inventory = printable(keys("theme", "seen-1001")) }
    let new = Bank.report {
      $0.artifacts[0].$inventory = printable(keys("theme", "seen-2002", "lastLogin"))
      $0.artifacts.append(ArtifactSummary(carver: "url-cache", app: Bank.id, path: Bank.cache))
    }
    let stored = ReportDiff(old: old, new: new).newlyStored
    #expect(stored.map { $0.name ?? $0.path } == ["lastLogin", Bank.cache])
  }

  @Test func aRevealedBaselineShowsNoValue() {
    let diff = ReportDiff(old: Bank.hostileReport(value: "fake-secret"), new: Bank.report())
    #expect(diff.changes.count == 2)
    #expect(!JSONReport.render(diff).contains("fake-secret"))
  }

  private func report(locations: String...) -> Report {
    Bank.report(locations.map { Bank.finding(location: $0) })
  }

  @Test(arguments: [
    ("bookings/08U4BH › a", "bookings/1PEBUW › a"), ("u/01yl8ymme37uoye › a", "u/0we82ttzwbsihup › a"),
    ("upload.1xs8Mi › a", "upload.3Gpdfd › a"), ("access_token", "access_‹redacted›"),
  ])
  func anIdOrAMaskThatChangesTheFingerprintIsNoChange(old: String, new: String) {
    #expect(report(locations: old).findings[0].fingerprint != report(locations: new).findings[0].fingerprint)
    #expect(statuses(report(locations: old), report(locations: new)) == [.unchanged])
  }

  @Test(arguments: [
    ("userPwdV2", "lastPwdV2"), ("address1", "address2"), ("accessToken", "loginSecret"),
    ("v1/login", "v2/login"),
    ("‹redacted› › token", "drafts › token"), ("kUserPIN", "myATMPin"),
  ])
  func anotherNameIsAChange(old: String, new: String) {
    #expect(statuses(report(locations: old), report(locations: new)) == [.moved])
  }

  @Test(arguments: [
    ("api.bank.co.uk/v1/me", "pr-7.staging.bank.co.uk:8443/v2beta1/me", true),
    ("api.bank.example/me", "api.bank.example/v2/me", true),
    ("a.bank24.com/me", "a.ad4pix.com/me", false), ("bank.co.uk/me", "tracker.co.uk/me", false),
    ("bank.herokuapp.com/me", "tracker.herokuapp.com/me", false),
    ("api.bank.example/v1/me", "api.bank.example/v1/ads", false),
  ])
  func aRequestMovesOnlyWithinItsDomainAndPath(old: String, new: String, moves: Bool) {
    let found = statuses(report(locations: "https://\(old) › a"), report(locations: "https://\(new) › a"))
    #expect(found == (moves ? [.moved] : [.new, .fixed]))
  }

  @Test func anIdThatPassesForAWordGoesWithItsSiblings() {
    let plain = report(locations: "u/a1b2c3d4e5f6g7h › a")
    let both = report(locations: "u/a1b2c3d4e5f6g7h › a", "u/kzvtq1mhgdwrxpb › a")
    #expect(statuses(plain, both) == [.unchanged, .unchanged])
    #expect(statuses(both, plain) == [.unchanged])
    #expect(
      statuses(plain, report(locations: "u/a1b2c3d4e5f6g7h › a", "u/oauth2LoginData › a")) == [
        .new, .unchanged,
      ])
  }

  @Test func anEndedAcceptanceAndAHashTurnedPlainAreNew() {
    let accepted = Bank.finding { $0.accepted = Acceptance(reason: "Known", expires: nil) }
    let hashed = Bank.finding { $0.occurrences[0].trail += ["hex", "sha256"] }
    for old in [accepted, hashed] {
      #expect(statuses(Bank.report([old]), Bank.report([Bank.finding()])) == [.new])
      #expect(statuses(Bank.report([Bank.finding()]), Bank.report([old])) == [.unchanged])
    }
  }

  @Test func oneOldGapDoesNotExcuseThreeNewOnes() {
    func report(gaps: Int) -> Report {
      Bank.report {
        $0.coverage.gaps = (0..<gaps).map { Gap(app: Bank.id, path: "tmp/\($0).db", reason: "cut") }
      }
    }
    #expect(
      [exitCode(report(gaps: 1), report(gaps: 3)), exitCode(report(gaps: 3), report(gaps: 1))] == [3, 0])
  }
}
