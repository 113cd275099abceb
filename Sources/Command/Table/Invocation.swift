import ResidueKit

/// A command with its parsed arguments.
///
/// For `scan image.zip --app a --app b`, ``operands`` is `["image.zip"]` and `values(.app)` is `["a", "b"]`.
/// A parsing error never repeats an argument's value, because any value could be a secret.
package struct Invocation {
  let program: Program
  let command: Command
  private(set) var operands: [String] = []
  private var given: [Option: [String]] = [:]

  package var requiredOptions: [Option] { command.options.filter(\.isRequired) }

  package func has(_ option: Option) -> Bool { given[option] != nil }

  package func value(_ option: Option) -> String? { given[option]?.first }

  package func values(_ option: Option) -> [String] { given[option] ?? [] }

  /// The value of an option that was declared with `required: true`, which parsing has already checked.
  package subscript(required option: Option) -> String { value(option) ?? "" }

  package func number(_ option: Option, in range: ClosedRange<Int>) throws -> Int? {
    guard let text = value(option) else { return nil }
    guard let number = Int(text), range.contains(number) else {
      throw CommandError(
        "\(option.name) takes a whole number from \(range.lowerBound) to \(range.upperBound)")
    }
    return number
  }

  /// Throws if one of `options` was given without `other`, since it would silently have no effect.
  package func require(_ other: Option, for options: [Option]) throws {
    guard !has(other), let option = options.first(where: has) else { return }
    throw CommandError("\(option.name) needs \(other.name)")
  }

  /// Parses `arguments`. The slice keeps its indices, so an error can say "argument 3" instead of quoting it.
  init(of command: Command, in program: Program, arguments: ArraySlice<String>) throws {
    self.command = command
    self.program = program
    var rest = arguments
    var takesOptions = true
    while let argument = rest.popFirst() {
      if takesOptions, argument == "--" {
        takesOptions = false
      } else if takesOptions, argument.hasPrefix("-"), argument != "-" {
        try readOption(argument, followedBy: &rest)
      } else if operands.count < command.operands.count.upperBound {
        guard !argument.isEmpty else { throw misuse("argument \(rest.startIndex) is empty") }
        operands.append(argument)
      } else {
        throw misuse("argument \(rest.startIndex) is one too many (quote a value that holds spaces)")
      }
    }
    guard command.operands.count.contains(operands.count) else {
      throw misuse("\(command.name) needs \(command.operands.synopsis)")
    }
    if let missing = requiredOptions.first(where: { !has($0) }) {
      throw misuse("\(command.name) needs \(missing.synopsis)")
    }
    for operand in operands { try check(operand, is: command.operands.kind, for: command.name) }
  }

  private mutating func readOption(_ argument: String, followedBy rest: inout ArraySlice<String>) throws {
    let name = String(argument.unicodeScalars.prefix { $0 != "=" })
    var value = name == argument ? nil : String(argument.unicodeScalars.drop { $0 != "=" }.dropFirst())
    guard let option = command.options.first(where: { $0.name == name }) else {
      throw unknownOption(name, position: rest.startIndex)
    }
    if let placeholder = option.placeholder {
      if value == nil, rest.first?.hasPrefix("--") == false { value = rest.popFirst() }
      guard let value, !value.isEmpty else { throw misuse("\(name) needs \(placeholder)") }
      guard option.repeats || !has(option) else { throw misuse("\(name) is given twice") }
      try check(value, is: option.kind, for: name)
    } else if value != nil {
      throw misuse("\(name) takes no value")
    }
    given[option, default: []].append(value ?? "")
  }

  private func check(_ value: String, is kind: ArgumentKind, for name: String) throws {
    guard case .choice(let choices) = kind, !choices.contains(value) else { return }
    throw CommandError("\(name) takes one of: \(choices.joined(separator: ", "))")
  }

  private func unknownOption(_ name: String, position: Int) -> CommandError {
    if program.commands.contains(where: { $0.options.contains { $0.name == name } }) {
      return misuse("\(command.name) does not take \(name)")
    }
    // The error quotes the name only if it looks like an option. `-Tr0ub4dor` may be part of an unquoted password.
    let isSpelledLikeOne = name.hasPrefix("--") && name.utf8.allSatisfy { $0.isLower || $0.is("-") }
    let problem = "unknown option " + (isSpelledLikeOne ? name : "in argument \(position)")
    guard let nearest = Suggestion.nearest(to: name, among: command.options.map(\.name)) else {
      return misuse(problem)
    }
    return CommandError("\(problem); did you mean \(nearest)?")
  }

  private func misuse(_ problem: String) -> CommandError {
    CommandError("\(problem); see '\(program.name) \(command.name) --help'")
  }
}
