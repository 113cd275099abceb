import ResidueEssentials
import ResidueKit
import ResiduePlatform

extension Command {
  private static let fixedValue: Option = .init(
    Option.canary.name, "LABEL=VALUE", repeats: true,
    help: "Use this value instead of a random one, such as a payment sandbox's card. A new label is added.")

  private static let fixedFile: Option = .init(
    Option.canaries.name, "FILE", kind: .path, repeats: true,
    help: "Use the values in this canary file, which keeps a secret off the command line.")

  private static let fixedVariables: Option = .init(
    "--from-env", help: "Use the values of the \(EnvironmentVariable.canaryPrefix)<LABEL> variables.")

  private static let swiftFile: Option = .init(
    "--swift", "FILE", kind: .path, help: "Also write the values as a Swift file for UI tests.")

  private static let jsonFile: Option = .init(
    "--json", "FILE", kind: .path, help: "Also write the values as a JSON object, for other test runners.")

  static let canaries: Command = .init(
    "canaries", summary: "Print a canary file of fresh values for a test to type.",
    details: """
      A canary is a value that a test types into the app, and that scan then looks for on disk. These values \
      pass a form's usual checks and belong to nobody. Make new ones for each run, so that data from an \
      earlier run cannot be mistaken for this run's.
      """,
    options: [fixedValue, fixedFile, fixedVariables, swiftFile, jsonFile],
    examples: [
      "canaries > canaries.env", "canaries --swift BankUITests/Canaries.swift > canaries.env",
      "canaries --canary card=4242424242424242 --from-env > canaries.env",
    ],
    run: printing { invocation in
      let fixed = try fixedValues(of: invocation)
      var maker = FreshCanaries(using: SystemRandomNumberGenerator())
      let sheet = try CanarySheet(maker.make(keeping: fixed))
      for case (let path?, let text) in [
        (invocation.value(swiftFile), sheet.swiftSource), (invocation.value(jsonFile), try sheet.json()),
      ] {
        try CommandError.writing(path) {
          try AtomicFile.write(Bytes(utf8: text), to: path, ownerOnly: !fixed.isEmpty)
        }
      }
      return sheet.lines
    })

  /// Returns the canaries whose values the user chose: those in files, then in environment variables, then in
  /// arguments. If two of these give the same label, the later value wins.
  private static func fixedValues(of invocation: Invocation) throws -> [Canary] {
    let stored = try invocation.values(fixedFile).flatMap { path in
      let canaries = try InputFile.parse(path, of: fixedFile.name, Canary.parse(file:))
      guard Set(canaries.map(\.label)).count == canaries.count else {
        throw CommandError(
          "\(fixedFile.name): a label has two values; give it once, and put a value with # or ; in quotes")
      }
      return canaries
    }
    let inherited = invocation.has(fixedVariables) ? try EnvironmentVariable.canaries() : []
    guard !invocation.has(fixedVariables) || !inherited.isEmpty else {
      throw CommandError(
        "\(fixedVariables.name): no \(EnvironmentVariable.canaryPrefix)<LABEL> variable is set")
    }
    return try stored + inherited + invocation.values(fixedValue).map(Canary.parse(argument:))
  }
}
