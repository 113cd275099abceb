import Foundation
import Testing

@Suite struct DeviceConnectionTests {
  private typealias Phone = DeviceDouble.Phone

  private static let commands: [[String]] = [
    ["apps"], ["pull", "--app", "com.example.bank", "--out", "out"], ["backup", "--out", "out"],
    ["log", "--app", "com.example.bank", "--seconds", "1", "--out", "out"],
  ]

  private func expectEveryCommandRefused(by residue: CommandRunner, saying advice: String) throws {
    for command in Self.commands {
      let outcome = try residue.run([CommandRunner.executable, "device"] + command)
      #expect(outcome.isRefusal(saying: advice), "\(command): \(outcome)")
    }
    #expect(try !residue.names().contains("out"))
  }

  @Test func libimobiledevicesOwnToolsTakeTheDoubleForADevice() throws {
    let line = "May  4 17:19:02 Test-iPhone Bank[412] <Notice>: hello"
    let double = try DeviceDouble(Phone(log: [line]))
    #expect(try double.residue.run(["idevice_id", "-l"]).output == Phone().udid + "\n")
    // The serial number is told only in a session, so this goes through the pair record and TLS.
    #expect(try double.residue.run(["ideviceinfo"]).output.contains("SerialNumber: FAKESERIAL"))
    // It never ends by itself, so it is stopped at the message, or after a minute of silence.
    let script = """
      mkfifo lines; idevicesyslog > lines & exec 3< lines
      while read -r -t 60 -u 3 line && [[ $line != *hello ]]; do :; done; kill -9 $!; echo "$line"
      """
    #expect(try double.residue.run(["bash", "-c", script]).output.hasSuffix("Bank[412] <Notice>: hello\n"))
  }

  @Test func listsDevicesOnUSBWithTheirState() throws {
    let double = try DeviceDouble(
      Phone(udid: "A"), Phone(udid: "B", locked: true), Phone(udid: "C", trust: "unpaired"),
      Phone(udid: "D", connection: "Network"))
    let rows = try double.residue("device", "list").output.split(separator: "\n").dropFirst()
    #expect(rows.count == 3)
    #expect(rows.allSatisfy { $0.contains("Test iPhone  iPhone14,5  17.5.1") })
    #expect(zip(rows, ["ready", "locked", "trust"]).allSatisfy { $0.contains($1) })
    #expect(try double.changes() == [])
  }

  @Test func marksWhatIOSHandsOver() throws {
    let double = try DeviceDouble(Phone())
    let rows = try double.residue("device", "apps").output.split(separator: "\n").dropFirst()
    #expect(
      rows.map { $0.split(separator: " ").prefix(2).joined(separator: " ") } == [
        "com.example.bank container", "com.example.files documents", "com.example.shop backup",
      ])
  }

  @Test func choosesAmongSeveralDevices() throws {
    let double = try DeviceDouble(Phone(udid: "AA", apps: []), Phone(udid: "BB"))
    #expect(try double.residue("device", "apps").isRefusal(saying: "choose one with --udid: AA, BB"))
    #expect(
      try double.residue("device", "apps", "--udid", "CC").isRefusal(
        saying: "no connected device has that UDID"))
    #expect(try double.residue("device", "apps", "--udid", "bb").output.contains("com.example.bank"))
  }

  @Test func withoutLibimobiledeviceOnlyTheDeviceCommandsAreRefused() throws {
    var residue = try CommandRunner()
    residue.environment["RESIDUE_LIBIMOBILEDEVICE"] = residue.scratch["missing"]
    try expectEveryCommandRefused(by: residue, saying: "install libimobiledevice-utils")
    #expect(try residue("scan", CommandRunner.sample("clean"), "--no-ocr", "--allow-gaps").status == 0)
  }

  @Test func noUsbmuxd() throws {
    try expectEveryCommandRefused(by: CommandRunner(), saying: "start usbmuxd")
  }

  @Test func noDevice() throws {
    let double = try DeviceDouble()
    try expectEveryCommandRefused(by: double.residue, saying: "plug one in")
    #expect(try double.residue("device", "list").status == 2)
    #expect(try double.changes() == [])
  }

  @Test func aLockedDevice() throws {
    let double = try DeviceDouble(Phone(locked: true))
    try expectEveryCommandRefused(by: double.residue, saying: "is locked; unlock it")
    #expect(try double.changes() == [])
  }

  @Test(arguments: ["unpaired", "forgotten"])
  func anUntrustedDeviceIsNeverPairedWith(trust: String) throws {
    let double = try DeviceDouble(Phone(trust: trust))
    try expectEveryCommandRefused(by: double.residue, saying: "tap Trust")
    #expect(try double.changes() == [])
  }

  @Test func anUnknownAppAndAnAppStoreApp() throws {
    let double = try DeviceDouble(Phone())
    let unknown = try double.residue("device", "pull", "--app", "com.example.bnak", "--out", "out")
    #expect(unknown.isRefusal(saying: "did you mean com.example.bank?"))
    let store = try double.residue("device", "pull", "--app", "com.example.shop", "--out", "out")
    #expect(store.isRefusal(saying: "residue device backup"))
    #expect(try !double.residue.names().contains("out"))
  }
}
