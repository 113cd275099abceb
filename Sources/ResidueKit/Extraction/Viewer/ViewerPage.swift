import ResidueFormats
import ResidueModel
import ResiduePlatform

/// Writes `index.html` and the viewer's scripts and style sheet. Data from the evidence goes only into
/// scripts, never into the HTML.
enum ViewerPage {
  /// The viewer's scripts in load order. Each depends only on those before it.
  private static let scripts: [(name: String, content: [UInt8])] = [
    ("viewer-base", PackageResources.viewer_base_js), ("viewer-values", PackageResources.viewer_values_js),
    ("viewer-grid", PackageResources.viewer_grid_js),
    ("viewer-decisions", PackageResources.viewer_decisions_js),
    ("viewer-file", PackageResources.viewer_file_js), ("viewer-app", PackageResources.viewer_app_js),
    ("viewer-main", PackageResources.viewer_main_js),
  ]
  static let fileCount: Int = scripts.count + 3

  /// Writes the page and its assets. `index` lists the apps, and says which data script has each app's files.
  static func write(index: Value, to root: OutputFolder, scriptsTo folder: OutputFolder) throws(UsageError) {
    func write(_ content: Bytes, _ name: String, _ suffix: StaticString, in folder: OutputFolder)
      throws(UsageError)
    {
      let file = try folder.addFile(name, suffix: suffix)
      try file.append(content)
      try file.flush()
    }
    for (name, content) in scripts { try write(Bytes(content), name, ".js", in: folder) }
    try write(Bytes(PackageResources.viewer_css), "viewer", ".css", in: folder)
    try write(Bytes(joining: ["residue.start(", index.json(), ");\n"]), "index", ".js", in: folder)
    let tags = (scripts.map(\.name) + ["index"]).map { "<script src=\"viewer/\($0).js\"></script>\n" }
      .joined()
    try write(Bytes(utf8: page(loading: tags)), "index", ".html", in: root)
  }

  private static func page(loading scripts: String) -> String {
    """
    <!doctype html>
    <html lang="en">
    <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'self' file:; \
    style-src 'self' file:; img-src 'self' file: data:; base-uri 'none'; form-action 'none'">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>residue</title>
    <link rel="icon" href="data:,">
    <link rel="stylesheet" href="viewer/viewer.css">
    </head>
    <body>
    <noscript>The viewer needs JavaScript. The same values are in records.sqlite.</noscript>
    \(scripts)</body>
    </html>

    """
  }

  /// Returns the configuration as plain JSON without its comments. The viewer adds to it the findings that
  /// the tester accepts or marks.
  static func settings(in configuration: Configuration?) throws -> Value {
    func value(_ node: HandwrittenJSON.Node) -> Value {
      if let members = node.members {
        return .map(members.map { Value.Member(Bytes(utf8: $0.key), value($0.node)) })
      }
      if let items = node.items { return .list(items.map(value)) }
      return node.text.map(Value.string) ?? JSONDocument.parse(Bytes(utf8: "[\(node.literal ?? "null")]"))
        .value[0] ?? .null
    }
    guard let source = configuration?.source else { return .text("{}") }
    let what = "the configuration"
    return .text(value(try HandwrittenJSON.parse(UserTextFile.decode(source, what: what), what: what)).json())
  }

  /// Returns the rules that the viewer offers when a tester marks a key or column.
  static func kinds(among rules: [Rule]) -> Value {
    let common: [RuleID] = [.password, .accessToken, .secretKey, .identityNumber, .card, .email, .phone]
    let offered = rules.filter {
      $0.origin == .team || common.contains($0.ruleID) || $0.has(.isColumn) && $0.ruleID != .freeText
    }
    return .list(offered.map { .object(["rule": .string($0.id), "title": .string($0.title)]) })
  }
}
