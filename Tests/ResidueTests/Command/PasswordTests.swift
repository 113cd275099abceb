import Testing

/// The backup has a key bag and nothing that decrypts, so the right password shows by getting further.
@Suite struct CommandPasswordTests {
  private static let password: String = "fake pass "
  private static let manifest: String = """
    <plist><dict><key>IsEncrypted</key><true/><key>BackupKeyBag</key><data>
      VVVJRAAAAAFhU0FMVAAAAARzYWx0SVRFUgAAAAQAAAABVVVJRAAAAAFiQ0xBUwAAAAQAAAAEV1JBUAAA
      AAQAAAACV1BLWQAAAChBe+dVqwjPJBPoiPb3P+JWuwzTQNr5x3xY+hncFcxzp1j5dYTAZs92
    </data></dict></plist>
    """

  private var residue: CommandRunner

  init() throws {
    residue = try CommandRunner()
    try residue.scratch.write("backup/Manifest.plist", text: Self.manifest)
    try residue.scratch.write("backup/Manifest.db", text: String(repeating: "x", count: 4096))
  }

  @Test(arguments: [("", true), ("\n", true), ("\r\n", true), ("\n\n", false)])
  func aFileLosesOneLineEnding(ending: String, opens: Bool) throws {
    try residue.scratch.write("password", text: Self.password + ending)
    let outcome = try residue("scan", "backup", "--password-file", "password")
    #expect(outcome.isRefusal(saying: opens ? "Manifest.db" : "wrong password"), "\(outcome)")
  }

  @Test mutating func theVariableComesAfterTheFileAndNothingPromptsInAPipe() throws {
    #expect(try residue("scan", "backup").isRefusal(saying: "is encrypted"))
    residue.environment["RESIDUE_BACKUP_PASSWORD"] = Self.password
    #expect(try residue("scan", "backup").isRefusal(saying: "Manifest.db"))
    try residue.scratch.write("password", "other")
    #expect(try residue("scan", "backup", "--password-file", "password").isRefusal(saying: "wrong password"))
  }

  @Test func thePromptDoesNotEchoAndCtrlCRestoresTheTerminal() throws {
    let typed = try residue.onTerminal(["scan", "backup"], after: "Password", typing: Self.password + "\n")
    #expect(typed.screen.contains("Manifest.db"))
    #expect(!typed.screen.contains("fake"))
    #expect(typed.echoes)
    let stopped = try residue.onTerminal(["scan", "backup"], after: "Password", typing: "fake\u{3}")
    #expect(!stopped.screen.contains("residue:"))
    #expect(stopped.status != 0)
    #expect(stopped.echoes)
  }
}
