import ResidueKit

extension Option {
  static let fresh: Option = .init(
    "--fresh", "PATH", kind: .path,
    help: "Give a copy of the app before any sign-in. Data that this copy has too is not the user's.")
}

extension Command {
  static let logout: Command = .init(
    "logout", summary: "Find the user's data that is still on disk after a logout.",
    details: """
      It searches SIGNED_OUT for the canaries, and for the secrets and personal data that it finds in SIGNED_IN. \
      Any of them that remains fails the run, unless you give --fail-on. With --fresh, any other file, key or \
      table needs review if the fresh install lacks it and the logout left it unchanged. If you give --keychain, \
      give it once for each copy, in the order SIGNED_IN, SIGNED_OUT, --fresh.
      """,
    operands: Operands(synopsis: "SIGNED_IN SIGNED_OUT", count: 2...2, kind: .path),
    options: [.fresh] + Option.scanning,
    examples: ["logout signed-in signed-out --fresh installed --app com.example.bank --canaries canaries.env"]
  ) { invocation in
    let audit = try Audit(invocation, evidence: invocation.operands + invocation.values(.fresh))
    return try audit.conclude(
      with: audit.scan(invocation.operands[1], forSurvivorsOf: invocation.operands[0]))
  }
}
