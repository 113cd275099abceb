import Foundation
import Testing

/// Runs the commands in each guide's `console` blocks against `Samples`, and compares their output with the guide.
///
/// A command starts with `$ `, and the lines below it are its output. A line of `…` stands for any lines.
struct GuideTests {
  private struct Example {
    var command: String
    var output: [String] = []

    /// Whether the command goes on in the next line, after a backslash or inside a here-document.
    var isUnfinished: Bool {
      command.hasSuffix("\\") || command.contains("<<'END'") && !command.hasSuffix("\nEND")
    }
  }

  @Test(arguments: ["audit", "gate", "compare"])
  func theCommandsPrintWhatTheGuideShows(guide: String) throws {
    let examples = try examples(in: Manual.page("docs/guides/\(guide).md"))
    try #require(examples.count >= 5)
    var residue = try CommandRunner()
    residue.putExecutableOnPath()
    try FileManager.default.copyItem(atPath: Repository.root + "/Samples", toPath: residue.scratch["Samples"])

    var status: Int32 = 0
    for example in examples {
      // The subshell gives `echo $?` the status of the command before it.
      let outcome = try residue.run(["sh", "-c", "exec 2>&1; (exit \(status)); \(example.command)"])
      status = outcome.status
      let printed = outcome.output.components(separatedBy: "\n").dropLast()
      #expect([0, 1, 3].contains(status), "\(example.command)\n\(outcome.output)")
      #expect(fits(printed, example.output[...]), "\(example.command)\n\(outcome.output)")
    }
  }

  @Test func anEllipsisStandsOnlyForWholeLinesInItsPosition() {
    #expect(fits(["a", "b", "c"], ["…", "b", "…"]))
    #expect(!fits(["a", "b", "c"], ["…", "b"]))
    #expect(!fits(["a", "b", "c"], ["…", "c", "…", "a"]))
    #expect(!fits(["ab"], ["a", "…"]))
  }

  private func examples(in page: String) -> [Example] {
    var examples: [Example] = []
    for block in page.components(separatedBy: "```console\n").dropFirst() {
      for line in block.components(separatedBy: "\n```")[0].components(separatedBy: "\n") {
        if examples.last?.isUnfinished == true {
          examples[examples.count - 1].command += "\n" + line
        } else if line.hasPrefix("$ ") {
          examples.append(Example(command: String(line.dropFirst(2))))
        } else {
          examples[examples.count - 1].output.append(line)
        }
      }
    }
    return examples
  }

  private func fits(_ printed: ArraySlice<String>, _ shown: ArraySlice<String>) -> Bool {
    guard let first = shown.first else { return printed.isEmpty }
    guard first == "…" else { return printed.first == first && fits(printed.dropFirst(), shown.dropFirst()) }
    return (0...printed.count).contains { fits(printed.dropFirst($0), shown.dropFirst()) }
  }
}
