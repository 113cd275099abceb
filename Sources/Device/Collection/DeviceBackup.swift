import ResidueEssentials
import ResidueModel
import ResiduePlatform

/// Makes a full backup by running libimobiledevice's `idevicebackup2`.
package enum DeviceBackup {
  private static let tool: String = "idevicebackup2"

  /// Backs up `device`, and returns the path of the backup, which is `folder/<UDID>`.
  package static func make(of device: Device, in folder: String, progress: (_ fraction: Double) -> Void)
    throws -> String
  {
    // Trust is checked first, because idevicebackup2 would start pairing with a device that does not trust
    // this computer.
    try device.checkReady()
    guard MirrorFolder.isPlainName(Bytes(utf8: device.udid)) else {
      throw DeviceError("the device's UDID is not valid as a folder name")
    }
    guard let program = StreamingProcess.locate(tool) else {
      throw DeviceError(
        "\(tool) is not installed; install libimobiledevice-utils (apt) or libimobiledevice (brew)")
    }
    try MirrorFolder.claim(folder)
    let backup = "\(folder)/\(device.udid)"
    try MirrorFolder.claim(backup)
    // An interrupted backup has no manifest, so a scan would take it for an ordinary folder and might pass.
    // This record marks the backup as incomplete, and is removed on success.
    try CollectionRecord(scope: .container).write(in: backup)
    var isSuccessful = false
    var lastError = "it gave no reason"
    let status = try StreamingProcess.run(
      program, ["-u", device.udid, "backup", "--full", ResolvedPath(folder).path]
    ) {
      line in
      // idevicebackup2 exits with 0 after some failures, so its success message is required as well.
      isSuccessful = isSuccessful || line.hasSuffix("Backup Successful.")
      if line.lowercased().hasPrefix("error") { lastError = line }
      if let fraction = overallProgress(in: line) { progress(fraction) }
    }
    guard status == 0, isSuccessful else {
      throw DeviceError(
        "the backup in \(folder) is incomplete (\(tool): \(lastError)); keep the device plugged in and unlocked, "
          + "enter its passcode if it asks, and try again with a new folder")
    }
    try FileManager.default.removeItem(atPath: "\(backup)/\(CollectionRecord.fileName)")
    return backup
  }

  /// Returns the overall progress, from 0 to 1, in a line of idevicebackup2's output, or nil for any other
  /// line.
  ///
  /// Versions up to 1.4.0 print `[====    ]  42% Finished`. Later ones print `Backup     [###.....]  42%`
  /// after cursor codes. Other progress bars cover only one batch of files.
  static func overallProgress(in line: String) -> Double? {
    let isOlder = line.hasPrefix("[") && line.hasSuffix("% Finished")
    let isNewer = line.contains("Backup     [") && line.hasSuffix("%")
    guard isOlder || isNewer, let barEnd = line.lastIndex(of: "]") else { return nil }
    return Int(line[barEnd...].filter(\.isNumber)).map { Double($0) / 100 }
  }
}
