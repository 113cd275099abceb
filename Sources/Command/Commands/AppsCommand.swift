import ResidueKit

extension Command {
  static let apps: Command = .init(
    "apps", summary: "List the apps, groups and plug-ins in the evidence.",
    details: """
      Give one of the ids to --app, or a name from appNames in the configuration. Third-party apps come first. \
      If a container cannot be identified, the last column has a guess from its files, in parentheses.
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
