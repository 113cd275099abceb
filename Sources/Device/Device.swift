import ResidueEssentials
import ResidueModel

/// A device on USB. Those that usbmuxd sees over Wi-Fi are left alone.
package final class Device {
  package let udid: String
  let library: MobileDevice
  let handle: OpaquePointer

  /// The layout of libusbmuxd's description of a device.
  private enum Listed {
    static let size: Int = 256
    static let udid: Range<Int> = 8..<52
    static let connectionType: Int = 52
    static let usb: UInt32 = 1
  }

  /// The ids of the connected devices.
  package static func connected() throws -> [String] {
    // A write to a pulled cable must fail, not end the process.
    signal(SIGPIPE, SIG_IGN)
    let library = try MobileDevice.shared
    var list: UnsafeMutableRawPointer?
    let count = Int(library.listDevices(&list))
    guard count >= 0 else { throw DeviceError.noDaemon }
    defer { _ = library.freeDeviceList(&list) }
    let udids = (0..<count).compactMap { list?.advanced(by: $0 * Listed.size) }
      .filter { $0.load(fromByteOffset: Listed.connectionType, as: UInt32.self) == Listed.usb }
      .map { Bytes(UnsafeRawBufferPointer(start: $0, count: Listed.size)[Listed.udid]).untilNul.string }
    guard !udids.isEmpty else { throw DeviceError.noDevice }
    return udids.sorted()
  }

  /// Without an id, the only device there is.
  package init(udid wanted: String?) throws {
    let udids = try Self.connected()
    let matches = udids.filter { wanted == nil || $0.lowercased() == wanted?.lowercased() }
    guard let udid = matches.first, matches.count == 1 else {
      let problem = wanted == nil ? "several devices are connected" : "that device is not connected"
      throw DeviceError("\(problem); give --udid one of: \(udids.joined(separator: ", "))")
    }
    library = try MobileDevice.shared
    var handle: OpaquePointer?
    guard library.openDevice(&handle, udid) == 0, let handle else { throw DeviceError.noDevice }
    self.udid = udid
    self.handle = handle
  }

  deinit { _ = library.freeDevice(handle) }

  /// What any device tells any computer. Empty where it does not answer.
  package var identity: (name: String, model: String, iosVersion: String) {
    let values = try? Lockdown(withoutSession: self).values()
    return (
      values?["DeviceName"]?.string ?? "", values?["ProductType"]?.string ?? "",
      values?["ProductVersion"]?.string ?? ""
    )
  }

  /// Throws unless the device is unlocked and already trusts this computer.
  package func checkReady() throws { _ = try Lockdown(self) }

  var hasPairRecord: Bool {
    var record: UnsafeMutablePointer<CChar>?
    var size: UInt32 = 0
    defer { free(record) }
    return library.readPairRecord(udid, &record, &size) >= 0 && Value(parsing: record, count: size) != nil
  }
}
