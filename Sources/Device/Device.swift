internal import COptional
import ResidueEssentials
import ResidueModel

/// A device on USB. Those that usbmuxd sees over Wi-Fi are left alone.
package final class Device {
  package let udid: String
  let library: MobileDevice
  let handle: OpaquePointer

  /// The ids of the connected devices.
  package static func connected() throws -> [String] {
    // A write to a pulled cable must fail, not end the process.
    signal(SIGPIPE, SIG_IGN)
    let library = try MobileDevice.shared
    var list: UnsafeMutablePointer<residue_listed_device>?
    let count = Int(library.usbmuxd_get_device_list(&list))
    guard count >= 0 else { throw DeviceError.noDaemon }
    defer { _ = library.usbmuxd_device_list_free(&list) }
    let udids = UnsafeBufferPointer(start: list, count: count).filter { $0.conn_type == CONNECTION_TYPE_USB }
      .map { withUnsafeBytes(of: $0.udid) { Bytes($0) }.untilNul.string }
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
    guard library.idevice_new(&handle, udid) == 0, let handle else { throw DeviceError.noDevice }
    self.udid = udid
    self.handle = handle
  }

  deinit { _ = library.idevice_free(handle) }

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
    return library.usbmuxd_read_pair_record(udid, &record, &size) >= 0
      && Value(parsing: record, count: size) != nil
  }
}
