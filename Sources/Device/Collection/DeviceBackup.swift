import ResidueEssentials
import ResidueModel
import ResiduePlatform

/// Makes a full backup by running libimobiledevice's `idevicebackup2`.
package enum DeviceBackup {
  private static let tool: String = "idevicebackup2"

  /// Returns the backup's own folder, inside `folder`.
  package static func make(of device: Device, in folder: String, progress: (_ fraction: Double) -> Void)
    throws -> String
  {
    // The tool would pair with a device that does not trust this computer yet.
    try device.checkReady()
    guard MirrorFolder.isPlainName(Bytes(utf8: device.udid)) else {
      throw DeviceError("the device's id cannot name a folder")
    }
    guard let program = StreamingProcess.locate(tool) else {
      throw DeviceError(
        "\(tool) is not installed; install libimobiledevice-utils (apt) or libimobiledevice (brew)")
    }
    try MirrorFolder.claim(folder)
    let backup = "\(folder)/\(device.udid)"
    try MirrorFolder.claim(backup)
    // A backup that was cut short has no manifest, and would be scanned as a harmless folder.
    try CollectionRecord(scope: .container).write(in: backup)
    var isSuccessful = false
    var complaint = "it gave no reason"
    let status = try StreamingProcess.run(
      program, ["-u", device.udid, "backup", "--full", ResolvedPath(folder).path]
    ) {
      line in
      // The tool exits with 0 on some failures, so its last word counts too.
      isSuccessful = isSuccessful || line.hasSuffix("Backup Successful.")
      if line.lowercased().hasPrefix("error") { complaint = line }
      if let fraction = overallProgress(in: line) { progress(fraction) }
    }
    guard status == 0, isSuccessful else {
      throw DeviceError(
        "the backup in \(folder) is incomplete (\(tool): \(complaint)); keep the device plugged in and unlocked, "
          + "enter its passcode if it asks, and try again with a new folder")
    }
    try FileManager.default.removeItem(atPath: "\(backup)/\(CollectionRecord.fileName)")
    return backup
  }

  /// Reads `[====    ]  42% Finished`, or from versions after 1.4.0 `Backup     [###.....]  42%` behind
  /// codes that move the cursor. Other bars are about one batch of files.
  static func overallProgress(in line: String) -> Double? {
    let isOlder = line.hasPrefix("[") && line.hasSuffix("% Finished")
    let isNewer = line.contains("Backup     [") && line.hasSuffix("%")
    guard isOlder || isNewer, let barEnd = line.lastIndex(of: "]") else { return nil }
    return Int(line[barEnd...].filter(\.isNumber)).map { Double($0) / 100 }
  }
}
