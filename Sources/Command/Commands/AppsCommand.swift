import ResidueKit

extension Command {
  static let apps: Command = .init(
    "apps", summary: "List the apps, groups and plug-ins in the evidence.",
    details: "The ids are what --app takes. Third-party apps come first.",
    operands: .path, options: [.passwordFile],
    examples: ["apps image.zip", "apps backup --password-file password.txt"]
  ) { invocation in
    let apps = try ScanSettings(invocation, evidence: invocation.operands)
      .withScan(of: invocation.operands[0]) { try $0.listApps() }
    let rows = apps.map {
      [$0.id, $0.kind, String($0.files), $0.owner ?? "", $0.version ?? "", $0.name ?? ""]
    }
    try Console.print(
      apps.isEmpty
        ? "The evidence holds no app container."
        : TextLayout().table(["ID", "KIND", "FILES", "OWNER", "VERSION", "NAME"], rows))
    return ExitStatus.passed
  }
}
