import ResidueKit

extension Command {
  static let apps: Command = .init(
    "apps", summary: "List the apps, groups and plug-ins in the evidence.",
    details: """
      The ids are what --app takes, and so are the names that the configuration's appNames gives. Third-party apps come \
      first. For a container that nothing names, the last column has what its files suggest, in parentheses.
      """,
    operands: .path, options: [.passwordFile, .config],
    examples: ["apps image.zip", "apps backup --password-file password.txt"]
  ) { invocation in
    let apps = try ScanSettings(invocation, evidence: invocation.operands)
      .withScan(of: invocation.operands[0]) { try $0.listApps() }
    let rows = apps.map { app, suggestion in
      let name = app.name ?? suggestion.map { "(\($0))" }
      return [app.id, app.kind, String(app.files), app.owner ?? "", app.version ?? "", name ?? ""]
    }
    try Console.print(
      apps.isEmpty
        ? "The evidence holds no app container."
        : TextLayout().table(["ID", "KIND", "FILES", "OWNER", "VERSION", "NAME"], rows))
    return ExitStatus.passed
  }
}
