import ResidueKit
import ResiduePlatform

extension Invocation {
  /// These options change nothing that is found, or name the tester's own device and folders.
  private static let unreported: Set<String> = Set(
    Option.reporting.map(\.name) + ["--jobs", "--out", "--udid"])

  /// The command as a client's report may show it. Options come in the order of the help, so that each run gives the
  /// same words.
  ///
  /// `scan /cases/bank.zip --json r.json --canary pin=4821` gives `residue scan bank.zip --canary pin=VALUE`.
  ///
  /// - Parameter names: The names that reports have printed for other operands, by their paths.
  func words(scanning source: String, names: [String: String] = [:]) -> [CommandWord] {
    let paths: [CommandWord] = operands.map {
      $0 == source ? .source : names[$0].map(CommandWord.plain) ?? Self.word(forFile: $0)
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

  /// A pipe's name, such as `/dev/fd/63`, says nothing and may change from run to run.
  private static func word(forFile path: String) -> CommandWord {
    guard ResolvedPath.kind(of: path) != .special else { return .plain("FILE") }
    return .typed(path.split(separator: "/").last.map(String.init) ?? path)
  }
}
