import Foundation
import ResidueModel
import Testing

/// Checks that the reference pages agree with the program.
///
/// The text between `<!-- generated: NAME -->` and `<!-- end -->` comes from the program. To write it again, run
/// `RESIDUE_UPDATE_GOLDEN=1 scripts/test --filter ReferenceTests`.
struct ReferenceTests {
  private let residue: CommandRunner

  init() throws { residue = try CommandRunner() }

  @Test func theCommandsAreCurrent() throws {
    let overview = try residue("--help").output
    let list = try #require(overview.components(separatedBy: "\n\n").first { $0.hasPrefix("Commands:") })
    let names = list.matches(of: #/\n  (\w+( \w+)?)  /#).map { String($0.1) }
    var text = "```text\n\(overview)```\n"
    // Many commands share a group of options, which the page lists only for the first of them.
    var firstCommand: [String: String] = [:]
    for name in names {
      let help = try residue.run([CommandRunner.executable, "help"] + name.components(separatedBy: " "))
        .output
      let sections = help.dropLast().components(separatedBy: "\n\n").map { section in
        guard section.hasPrefix("To ") || section.hasPrefix("For any job") else { return section }
        guard let first = firstCommand[section] else {
          firstCommand[section] = name
          return section
        }
        return "\(section.prefix { $0 != "\n" }) as for \(first)."
      }
      text += "\n## \(name)\n\n```text\n\(sections.joined(separator: "\n\n"))\n```\n"
    }
    try expect(text, isSection: "commands", of: "docs/commands.md")
  }

  @Test func theRulesAreCurrent() throws {
    let rows = try table(of: "rules").map { "| `\($0[0])` | \($0[1]) | \($0[2]) |\n" }
    try expect(
      "| Rule | Severity | Finds |\n|---|---|---|\n" + rows.joined(), isSection: "rules", of: "docs/rules.md")
  }

  @Test func theSDKsAreCurrent() throws {
    let names = Set(SDK.all.map(\.name)).sorted().joined(separator: ", ")
    try expect("The known SDKs are \(names).\n", isSection: "sdks", of: "docs/artifacts.md")
  }

  @Test func everyCarverIsDescribed() throws {
    let page = try Manual.page("docs/artifacts.md")
    let ids = try table(of: "carvers").map { $0[0] }
    #expect(ids.contains("url-cache"))
    #expect(ids.filter { !page.contains("`\($0)`") } == [])
  }

  @Test(arguments: try Manual.paths())
  func everyLinkLeadsSomewhere(path: String) throws {
    for link in try Manual.page(path).matches(of: /\]\(([^):#]*)(#[^)]*)?\)/) {
      let folder = (path as NSString).deletingLastPathComponent
      let target = link.1.isEmpty ? path : "\(folder)/\(link.1)"
      try #require(FileManager.default.fileExists(atPath: "\(Repository.root)/\(target)"), "\(link.0)")
      guard let anchor = link.2?.dropFirst() else { continue }
      let headings = try Manual.page(target).matches(of: /\n#+ (.*)/).map { heading in
        heading.1.lowercased().replacing(" ", with: "-").filter { $0.isLetter || $0.isNumber || $0 == "-" }
      }
      #expect(headings.contains(String(anchor)), "\(link.0)")
    }
  }

  /// Returns the cells of the table that `command` prints, without its header.
  private func table(of command: String) throws -> [[Substring]] {
    try residue(command).output.split(separator: "\n").dropFirst().map { $0.split(separator: /\s{2,}/) }
  }

  private func expect(_ text: String, isSection name: String, of path: String) throws {
    var page = try Manual.page(path)
    let start = try #require(page.firstRange(of: "<!-- generated: \(name) -->\n")).upperBound
    let end = try #require(page[start...].firstRange(of: "<!-- end -->")).lowerBound
    guard ProcessInfo.processInfo.environment["RESIDUE_UPDATE_GOLDEN"] == nil else {
      page.replaceSubrange(start..<end, with: text)
      return try Data(page.utf8).write(to: URL(fileURLWithPath: "\(Repository.root)/\(path)"))
    }
    let written = page[start..<end].split(separator: "\n")
    let difference = Array(text.split(separator: "\n").difference(from: written))
    #expect(
      difference == [],
      "\(path) is out of date. Run: RESIDUE_UPDATE_GOLDEN=1 scripts/test --filter ReferenceTests")
  }
}
