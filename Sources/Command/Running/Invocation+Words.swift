import ResidueKit
import ResiduePlatform

extension Invocation {
  /// The options that a report leaves out of its command line. They either do not affect the findings, or name
  /// the tester's own device and folders.
  private static let unreported: Set<String> = Set(
    Option.reporting.map(\.name) + ["--jobs", "--out", "--udid"])

  /// Returns the command line in a form that a client's report may show. Options come in the order of their
  /// declaration, so that the order in which they were typed does not change the report.
  ///
  /// `scan /cases/bank.zip --json r.json --canary pin=4821` gives `residue scan bank.zip --canary pin=VALUE`.
  ///
  /// - Parameter names: Maps the path of another operand, such as the old side of a diff, to the masked name
  /// that its own scan gave it.
  func words(scanning evidence: String, names: [String: String] = [:]) -> [CommandWord] {
    let paths: [CommandWord] = operands.map {
      $0 == evidence ? .source : names[$0].map(CommandWord.plain) ?? Self.word(forFile: $0)
    }
    let options = command.options.filter { !Self.unreported.contains($0.name) }.flatMap { option in
      values(option).flatMap { value -> [CommandWord] in
        [.plain(option.name)] + (option.placeholder == nil ? [] : [Self.word(for: value, of: option)])
      }
    }
    return ([program.name] + command.words).map(CommandWord.plain) + paths + options
  }

  private static func word(for value: String, of option: Option) -> CommandWord {
    if option == .canary { return .plain("\((try? Canary.parse(argument: value))?.label ?? "LABEL")=VALUE") }
    if option == .app { return .appID(value) }
    switch option.kind {
    case .path: return word(forFile: value)
    case .choice: return .plain(value)
    case .text: return .typed(value)
    }
  }

  /// Returns the file's name without its folder. A pipe such as `/dev/fd/63` becomes `FILE`, because its name
  /// changes from run to run.
  private static func word(forFile path: String) -> CommandWord {
    guard ResolvedPath.kind(of: path) != .special else { return .plain("FILE") }
    return .typed(path.split(separator: "/").last.map(String.init) ?? path)
  }
}
