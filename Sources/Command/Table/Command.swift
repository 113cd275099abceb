/// A subcommand such as `scan`. One declaration drives parsing, help, completions and the manual page.
///
/// ```swift
/// Command("hello", summary: "Say hello.", details: "It reads no evidence.", examples: ["hello"],
///   run: Command.printing { _ in "Hello" })
/// ```
package struct Command: Sendable {
  /// One word, such as `scan`, or two for a command in a group, such as `device pull`.
  package let name: String
  package let summary: String
  package let details: String
  package let operands: Operands
  package let options: [Option]
  /// Example command lines for the help, without the program's name.
  package let examples: [String]
  /// Runs the command and returns its exit status. If it throws, the status is ``ExitStatus/notAudited``.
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

  /// The usage line without the program's name, such as `extract PATH --out FOLDER [options]`.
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
  let kind: ArgumentKind
}

/// The kind of value that an argument takes, which decides what tab completion offers for it.
package enum ArgumentKind: Sendable, Equatable {
  case text
  case path
  case choice([String])
}

package enum ExitStatus {
  package static let passed: Int32 = 0
  package static let notAudited: Int32 = 2
  package static let incomplete: Int32 = 3

  static let meanings: [(term: String, text: String)] = [
    ("0", "PASSED. No finding is at or above --fail-on, nothing is a gap, and nothing needs review."),
    (
      "1",
      """
      FAILED. A finding is at or above --fail-on. With diff or --baseline, only new and grown findings count. \
      With --retest, an issue that is still open counts too.
      """
    ),
    (
      "2",
      "Nothing was audited, for example because of a wrong option, missing evidence or a locked backup."
    ),
    (
      "3",
      """
      INCOMPLETE or NEEDS REVIEW. No finding fails the run, but something could not be read or verified, or a \
      person has to look at a finding. --allow-gaps turns this into 0, unless a control canary is missing.
      """
    ),
  ]
}

/// An error whose description is the one line that the failed command prints.
package struct CommandError: Error, CustomStringConvertible {
  package let description: String

  package init(_ description: String) { self.description = description }

  /// Runs `body`, and rethrows any error as "cannot write PATH: REASON".
  package static func writing(_ path: String, _ body: () throws -> Void) throws {
    do {
      try body()
    } catch {
      throw CommandError("cannot write \(path): \(error)")
    }
  }
}
