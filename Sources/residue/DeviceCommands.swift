import ResidueCommand
import ResidueDevice
import ResidueModel
import ResiduePlatform

/// The commands that need libimobiledevice, which is why they are not in the command library.
enum DeviceCommands {
  static let all: [Command] = [list, apps, pull, backup, log]

  private static let list: Command = .init(
    "device list", summary: "List the devices on USB.",
    details: "Each is ready, or the list says what it needs.",
    examples: ["device list"],
    run: Command.printing { _ in
      let rows = try Device.connected().map { udid in
        let device = try Device(udid: udid)
        let (name, model, iosVersion) = device.identity
        do {
          try device.checkReady()
          return [udid, name, model, iosVersion, "ready"]
        } catch {
          return [udid, name, model, iosVersion, "\(error)"]
        }
      }
      return TextLayout().table(["UDID", "NAME", "MODEL", "IOS", "STATE"], rows)
    })

  private static let apps: Command = .init(
    "device apps", summary: "List a device's apps, and what iOS hands over of each.",
    details: "That is the container of a development-signed app, and Documents of an app that shares files.",
    options: [.udid], examples: ["device apps"],
    run: Command.printing { invocation in
      let rows = try InstalledApp.all(on: Device(udid: invocation.value(.udid))).filter { !$0.isSystem }
        .map { [$0.id, $0.scope?.rawValue ?? "backup only", $0.version, $0.name] }
      return TextLayout().table(["ID", "ACCESS", "VERSION", "NAME"], rows)
    })

  private static let pull: Command = .init(
    "device pull", summary: "Copy an app's container off a device.",
    details: """
      FOLDER becomes an .xcappdata, with the files' times. It records what could not be copied, and a scan \
      of it reports that as gaps.
      """,
    options: Collecting.options([.installedApp, .outFolder]),
    examples: ["device pull --app com.example.bank --out Bank.xcappdata --scan --canaries canaries.env"]
  ) { invocation in
    let run = try Collecting(invocation)
    try MirrorFolder.checkUnused(run.destination)
    let (device, app) = try run.installedApp()
    let pull = try run.showingProgress { bar in
      try ContainerPull(app, from: device, to: run.destination, progress: bar.show(files:of:bytes:))
    }
    run.remark("Copied \(pull.files.counting("file")) to \(run.destination).")
    if pull.record.scope == .documents {
      run.remark("iOS shares only this app's Documents; a backup shows more.")
    }
    if !app.groups.isEmpty {
      run.remark("iOS does not hand over app groups; a backup shows \(app.groups.joined(separator: ", ")).")
    }
    for (path, reason) in pull.record.failures.prefix(10) { run.remark("Not copied: \(path): \(reason).") }
    let isWhole = pull.record.isComplete && pull.record.failures.isEmpty
    if !isWhole {
      run.remark("The copy is marked incomplete. Keep the device plugged in and unlocked, and pull again.")
    }
    return try run.conclude(isWhole: isWhole) { try $0.scan(run.destination, apps: []) }
  }

  private static let backup: Command = .init(
    "device backup", summary: "Back a device up, which reaches App Store apps too.",
    details: "It runs idevicebackup2. The backup is encrypted if the device is set to encrypt its backups.",
    options: Collecting.options([.outFolder]),
    examples: ["device backup --out backup --scan --app com.example.bank"]
  ) { invocation in
    let run = try Collecting(invocation)
    try MirrorFolder.checkUnused(run.destination)
    let device = try Device(udid: invocation.value(.udid))
    try device.checkReady()
    run.remark("Backing up. If the device asks for its passcode, enter it there.")
    let backup = try run.showingProgress { bar in
      try DeviceBackup.make(of: device, in: run.destination) { bar.show("backing up", fraction: $0) }
    }
    run.remark("The backup is in \(backup).")
    return try run.conclude(isWhole: true) { try $0.scan(backup) }
  }

  private static let log: Command = .init(
    "device log", summary: "Capture what an app writes to the system log.",
    details: "Use the app while it runs. The messages of other processes are not kept.",
    options: Collecting.options([.installedApp, .seconds, .outFile]),
    examples: ["device log --app com.example.bank --seconds 60 --out bank.log --scan --canaries canaries.env"]
  ) { invocation in
    let seconds = try invocation.number(.seconds, in: 1...86400) ?? 0
    let run = try Collecting(invocation)
    guard ResolvedPath.kind(of: run.destination) == .missing else {
      throw CommandError("\(run.destination) exists; name a new file")
    }
    try CommandError.writing(run.destination) { try AtomicFile.checkWritable(run.destination) }
    let (device, app) = try run.installedApp()
    run.remark("Capturing for \(seconds.counting("second")). Use the app now.")
    let log = try run.showingProgress { bar in
      try SystemLog(of: app, on: device, seconds: seconds) { bar.show("capturing", fraction: $0) }
    }
    guard log.messages > 0 else {
      throw CommandError(
        "nothing from \(app.id) arrived; keep the device plugged in, and use the app during the capture")
    }
    try CommandError.writing(run.destination) {
      try AtomicFile.write(Bytes(log.text), to: run.destination, ownerOnly: true)
    }
    run.remark("Captured \(log.messages.counting("message")) in \(run.destination).")
    if !log.hasEveryLevel {
      run.remark("The device did not offer debug and info messages, so the capture has none.")
    }
    if !log.isComplete { run.remark("The capture is incomplete: it ended before the time was up.") }
    return try run.conclude(isWhole: log.isComplete) { try $0.scan(run.destination, apps: []) }
  }
}
