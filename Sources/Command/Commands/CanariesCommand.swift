import ResidueKit
import ResiduePlatform

extension Command {
  private static let swiftFile: Option = .init(
    "--swift", "FILE", kind: .path, help: "Also write the values as a Swift file for UI tests.")

  private static let jsonFile: Option = .init(
    "--json", "FILE", kind: .path, help: "Also write the values as a JSON object, for other test runners.")

  static let canaries: Command = .init(
    "canaries", summary: "Print a canary file of fresh values for a test to type.",
    details: """
      They pass a form's usual checks and belong to nobody. Make new ones for each run, so that what an \
      earlier run left cannot pass for this one's.
      """,
    options: [swiftFile, jsonFile],
    examples: ["canaries > canaries.env", "canaries --swift BankUITests/Canaries.swift > canaries.env"],
    run: printing { invocation in
      var maker = FreshCanaries(using: SystemRandomNumberGenerator())
      let values = maker.make()
      let json = "{\n" + values.map { "  \"\($0)\": \"\($1)\"" }.joined(separator: ",\n") + "\n}\n"
      for case (let path?, let text) in [
        (invocation.value(swiftFile), swiftSource(values)), (invocation.value(jsonFile), json),
      ] {
        try CommandError.writing(path) { try AtomicFile.write(Bytes(utf8: text), to: path, ownerOnly: false) }
      }
      // Single quotes let a shell read the file too.
      return (["# Values for a test to type. They are made up."] + values.map { "\($0)='\($1)'" }).joined(
        separator: "\n")
    })

  private static func swiftSource(_ values: [(label: String, value: String)]) -> String {
    let constants = values.map { label, value in
      let words = label.split(separator: "_")
      let name = words[0] + words.dropFirst().map { $0.prefix(1).uppercased() + $0.dropFirst() }.joined()
      return "    static let \(name) = \"\(value)\"\n"
    }
    return
      "// Written by `residue canaries`. Add it to the UI tests' target only.\nenum Canaries {\n\(constants.joined())}\n"
  }
}
