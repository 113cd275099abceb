import ResidueKit

extension Command {
  private static let media: Option = .init("--media", help: "Copy the app's pictures, sound and video too.")

  static let extract: Command = .init(
    "extract", summary: "Decode the evidence into a folder with a viewer.",
    details: """
      Open index.html in the folder to read and search everything that the apps stored, and to mark findings. \
      The folder also has a timeline, the hashes of the evidence, each store in a format that other tools open, \
      and a copy of every file with a finding. Only Keychain items are masked, so the folder is readable only \
      by you.
      """,
    operands: .path,
    options: [.outFolder, media] + Option.searching + [
      .config,
      Option("--reveal", help: "Write the secrets and accounts of Keychain items too."), .allowGaps, .quiet,
    ],
    examples: [
      "extract Bank.xcappdata --out extracted", "extract backup --app com.example.bank --out extracted",
    ]
  ) { invocation in
    let folder = invocation[required: .outFolder]
    try ReportWriter.refuse(
      folder, of: .outFolder, inside: invocation.operands + invocation.values(.keychain))
    let result = try ScanSettings(invocation, evidence: invocation.operands)
      .withScan(of: invocation.operands[0]) { try $0.extract(to: folder, withMedia: invocation.has(media)) }
    if !invocation.has(.quiet) {
      let written = "\(result.files.counting("file")) and \(result.records.counting("record"))"
      try Console.print("Wrote \(written) to \(folder.withVisibleControls).")
      try Console.print("Open \(folder.withVisibleControls)/index.html in a browser.")
      try Console.print("The folder holds the app's secrets in the clear. Delete it when you are done.")
      if !result.gaps.isEmpty {
        let rows = result.gaps.map { [$0.app ?? "", $0.path, $0.reason] }
        try Console.print("\nNot read in full:\n" + TextLayout().table(["APP", "PATH", "REASON"], rows))
      }
    }
    return result.gaps.isEmpty || invocation.has(.allowGaps) ? ExitStatus.passed : ExitStatus.incomplete
  }
}

extension Option {
  package static let outFolder: Option = .init(
    "--out", "FOLDER", kind: .path, required: true, help: "Write to this folder, which must be new or empty.")
}
