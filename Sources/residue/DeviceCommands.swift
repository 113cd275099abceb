import ResidueCommand
import ResidueDevice
import ResidueModel
import ResiduePlatform

/// The `residue device` commands. They are kept out of the command library because they need
/// libimobiledevice.
enum DeviceCommands {
  static let all: [Command] = [list, apps, pull, backup, log]

  private static let list: Command = .init(
    "device list", summary: "List the iPhones and iPads connected by USB.",
    details: "The STATE column says \"ready\", or what to do first, such as unlocking the device.",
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
    "device apps", summary: "List a device's apps and how much of each can be copied.",
    details: """
      The ACCESS column says what 'device pull' can copy: the whole container of a development-signed app, or \
      the Documents folder of an app with file sharing turned on. For an app marked "backup only", use \
      'device backup'.
      """,
    options: [.udid], examples: ["device apps"],
    run: Command.printing { invocation in
      let rows = try InstalledApp.all(on: Device(udid: invocation.value(.udid))).filter { !$0.isSystem }
        .map { [$0.id, $0.scope?.rawValue ?? "backup only", $0.version, $0.name] }
      return TextLayout().table(["ID", "ACCESS", "VERSION", "NAME"], rows)
    })

  private static let pull: Command = .init(
    "device pull", summary: "Copy an app's container (its files) from a device.",
    details: """
      The app must be development-signed or have file sharing turned on. Quit it first, so that its files do \
      not change during the copy. FOLDER gets the layout of an Xcode .xcappdata, and files keep their \
      modification times. Files that cannot be copied are recorded, and later scans report them as gaps.
      """,
    options: CollectionRun.options([.installedApp, .outFolder]),
    examples: ["device pull --app com.example.bank --out Bank.xcappdata --scan --canaries canaries.env"]
  ) { invocation in
    let run = try CollectionRun(invocation)
    try MirrorFolder.checkUnused(run.destination)
    let (device, app) = try run.installedApp()
    let pull = try run.showingProgress { bar in
      try ContainerPull(app, from: device, to: run.destination, progress: bar.show(files:of:bytes:))
    }
    run.remark("Copied \(pull.files.counting("file")) to \(run.destination).")
    if pull.record.scope == .documents {
      run.remark("iOS allows copying only this app's Documents folder; make a backup to see more.")
    }
    if !app.groups.isEmpty {
      run.remark(
        "iOS does not allow copying app groups; make a backup to see \(app.groups.joined(separator: ", ")).")
    }
    run.remarkOnFailures(in: pull.record)
    let isWhole = pull.record.isComplete && pull.record.failures.isEmpty
    if !isWhole {
      run.remark("The copy is marked incomplete. Keep the device plugged in and unlocked, and pull again.")
    }
    return try run.conclude(isWhole: isWhole) { try $0.scan(run.destination, apps: []) }
  }

  private static let backup: Command = .init(
    "device backup", summary: "Back up a device, to get the data of App Store apps too.",
    details: """
      Runs idevicebackup2 to make a full backup in FOLDER. A backup has no caches or app switcher snapshots. \
      It is encrypted if the device is set to encrypt its backups, and --scan then needs the password.
      """,
    options: CollectionRun.options([.outFolder]),
    examples: ["device backup --out backup --scan --app com.example.bank"]
  ) { invocation in
    let run = try CollectionRun(invocation)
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
    details: """
      Use the app while the capture runs. Only the messages of the app's own process are kept, not those of \
      its extensions or of other processes.
      """,
    options: CollectionRun.options([.installedApp, .seconds, .outFile]),
    examples: ["device log --app com.example.bank --seconds 60 --out bank.log --scan --canaries canaries.env"]
  ) { invocation in
    let seconds = try invocation.number(.seconds, in: 1...86400) ?? 0
    let run = try CollectionRun(invocation)
    guard ResolvedPath.kind(of: run.destination) == .missing else {
      throw CommandError("\(run.destination) already exists; give --out the name of a new file")
    }
    try CommandError.writing(run.destination) { try AtomicFile.checkWritable(run.destination) }
    let (device, app) = try run.installedApp()
    run.remark("Capturing for \(seconds.counting("second")). Use the app now.")
    let log = try run.showingProgress { bar in
      try SystemLog(of: app, on: device, seconds: seconds) { bar.show("capturing", fraction: $0) }
    }
    guard log.messages > 0 else {
      throw CommandError(
        "no log messages arrived from \(app.id); keep the device plugged in, and use the app during the capture"
      )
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
