import ResidueCommand
import ResidueDevice
import ResiduePlatform

/// The `residue simulator` commands, which need a Mac with Xcode.
enum SimulatorCommands {
  static let all: [Command] = [list, pull]

  private static let keepRunning: Option = .init(
    "--keep-running",
    help:
      "Leave the app running, to copy its data in the middle of a test. Unsaved data is not copied.")

  private static let list: Command = .init(
    "simulator list", summary: "List the simulators on this Mac.",
    details: "Booted simulators come first. Pass a UDID to 'simulator pull --udid' to choose one.",
    examples: ["simulator list"],
    run: Command.printing { _ in
      TextLayout().table(
        ["UDID", "NAME", "SYSTEM", "STATE"],
        try Simulator.all().map { [$0.udid, $0.name, $0.system, $0.state] })
    })

  private static let pull: Command = .init(
    "simulator pull", summary: "Copy everything that a simulator stores about an app.",
    details: """
      Quits the app, unless --keep-running is given. Then copies its container, app groups, plug-ins and \
      Info.plist, and the simulator's Keychain, keyboard data, logs and other system stores. The system stores \
      hold other apps' data too, so pass --app when you scan FOLDER later.
      """,
    options: CollectionRun.options([.installedApp, .outFolder, keepRunning]),
    examples: ["simulator pull --app com.example.bank --out pulled --scan --canaries canaries.env"]
  ) { invocation in
    let run = try CollectionRun(invocation)
    try MirrorFolder.checkUnused(run.destination)
    let app = invocation[required: .installedApp]
    let pull = try SimulatorPull(
      app, from: Simulator.chosen(udid: invocation.value(.udid), for: app), to: run.destination,
      keepsRunning: invocation.has(keepRunning))
    run.remark("Copied \(pull.files.counting("file")) to \(run.destination).")
    if pull.vanished > 0 {
      run.remark("Files and folders that were deleted or renamed during the copy: \(pull.vanished).")
    }
    run.remarkOnFailures(in: pull.record)
    return try run.conclude(isWhole: pull.record.failures.isEmpty) { try $0.scan(run.destination) }
  }
}
