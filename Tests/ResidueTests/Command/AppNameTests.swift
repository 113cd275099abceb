import ResidueModel
import Testing

@Suite struct AppNameTests {
  private static let first: String = "11111111-2222-4333-8444-555555555555"
  private static let second: String = "66666666-2222-4333-8444-555555555555"

  private let residue: CommandRunner

  init() throws {
    residue = try CommandRunner()
    let apps = "phone/Containers/Data/Application"
    try residue.scratch.write("\(apps)/\(Self.first)/Library/Caches/com.example.bank/pictures/a", "a")
    try residue.scratch.write("\(apps)/\(Self.second)/Documents/Chats.realm", "")
    try residue.scratch.write("names.json", text: #"{"appNames": {"\#(Self.second)": "Chatter"}}"#)
  }

  @Test func appsSuggestsWhoseANamelessContainerIs() throws {
    let output = try residue("apps", "phone").output
    #expect(output.contains("(perhaps com.example.bank)"))
    #expect(output.contains("(holds Documents/Chats.realm)"))
    #expect(try residue("apps", "phone", "--config", "names.json").output.contains("Chatter"))
  }

  @Test func aConfiguredNameSelectsItsContainer() throws {
    let report = try residue("scan", "phone", "--config", "names.json", "--app", "cHATTER", "--json", "-")
      .report()
    #expect(report.apps.map(\.id) == [Self.second])
  }
}
