/// A command, declared once for parsing, help, completions and the manual page.
package struct Command: Sendable {
  /// One word, or two for a member of a group: `device pull`.
  package let name: String
  package let summary: String
  package let details: String
  package let operands: Operands
  package let options: [Option]
  /// What follows the program's name.
  package let examples: [String]
  /// Returns the exit status. Any error means ``ExitStatus/notAudited``.
  package let run: @Sendable (Invocation) throws -> Int32

  package init(
    _ name: String, summary: String, details: String, operands: Operands = .none, options: [Option] = [],
    examples: [String], run: @escaping @Sendable (Invocation) throws -> Int32
  ) {
    self.name = name
    self.summary = summary
    self.details = details
    self.operands = operands
    self.options = options + [.help]
    self.examples = examples
    self.run = run
  }

  var words: [String] { name.split(separator: " ").map(String.init) }

  /// What follows the program's name in a usage line.
  var usage: String {
    let required = options.filter(\.isRequired).map(\.synopsis)
    let optional = options.count > required.count + 1 ? ["[options]"] : []
    return ([name, operands.synopsis] + required + optional).filter { !$0.isEmpty }.joined(separator: " ")
  }

  static let auditing: [Command] = [.scan, .diff, .logout, .merge, .show, .search, .extract, .apps]
  static let reference: [Command] = [.canaries, .rules, .carvers, .completions, .man, .help]
}

/// The arguments of a command that are not options.
package struct Operands: Sendable {
  package static let none: Operands = .init(synopsis: "", count: 0...0, kind: .text)

  let synopsis: String
  let count: ClosedRange<Int>
  let kind: ValueKind
}

/// What a shell should offer for an argument.
package enum ValueKind: Sendable, Equatable {
  case text
  case path
  case choice([String])
}

package enum ExitStatus {
  package static let passed: Int32 = 0
  package static let notAudited: Int32 = 2
  package static let incomplete: Int32 = 3

  static let meanings: [(term: String, text: String)] = [
    ("0", "Nothing at or above --fail-on, no gap and nothing to review."),
    (
      "1",
      "Findings at or above --fail-on; with diff or --baseline, new or grown ones only. With --retest, open issues too."
    ),
    ("2", "Nothing was audited: bad usage, a missing source, a locked backup, a refused output path."),
    (
      "3",
      "No such findings, but gaps, unverified changes or findings that need review. --allow-gaps makes it 0."
    ),
  ]
}

/// The one line that a failed command prints.
package struct CommandError: Error, CustomStringConvertible {
  package let description: String

  package init(_ description: String) { self.description = description }

  /// Names the file in whatever `body` throws.
  package static func writing(_ path: String, _ body: () throws -> Void) throws {
    do {
      try body()
    } catch {
      throw CommandError("cannot write \(path): \(error)")
    }
  }
}
