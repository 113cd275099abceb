internal import COptional
import ResidueEssentials
import ResidueModel

/// An iPhone or iPad that is connected by USB. Devices that usbmuxd sees over Wi-Fi are ignored.
package final class Device {
  package let udid: String
  let library: MobileDevice
  let handle: OpaquePointer

  /// Returns the UDIDs of the connected devices, sorted. Throws if there are none.
  package static func connected() throws -> [String] {
    // SIGPIPE is ignored so that a write after the cable is pulled returns an error instead of ending the
    // process.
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

  /// Connects to the device with the given UDID. With nil, connects to the only device, and throws if there
  /// are several.
  package init(udid wanted: String?) throws {
    let udids = try Self.connected()
    let matches = udids.filter { wanted == nil || $0.lowercased() == wanted?.lowercased() }
    guard let udid = matches.first, matches.count == 1 else {
      let problem = wanted == nil ? "several devices are connected" : "no connected device has that UDID"
      throw DeviceError("\(problem); choose one with --udid: \(udids.joined(separator: ", "))")
    }
    library = try MobileDevice.shared
    var handle: OpaquePointer?
    guard library.idevice_new(&handle, udid) == 0, let handle else { throw DeviceError.noDevice }
    self.udid = udid
    self.handle = handle
  }

  deinit { _ = library.idevice_free(handle) }

  /// The device's name, model and iOS version, which it reports even without pairing. Each is empty if the
  /// device does not answer.
  package var identity: (name: String, model: String, iosVersion: String) {
    let values = try? Lockdown(withoutSession: self).values()
    return (
      values?["DeviceName"]?.string ?? "", values?["ProductType"]?.string ?? "",
      values?["ProductVersion"]?.string ?? ""
    )
  }

  /// Throws unless the device is unlocked and already trusts this computer.
  package func checkReady() throws { _ = try Lockdown(self) }

  /// Whether usbmuxd has a valid record of this computer's pairing with the device.
  var hasPairRecord: Bool {
    var record: UnsafeMutablePointer<CChar>?
    var size: UInt32 = 0
    defer { free(record) }
    return library.usbmuxd_read_pair_record(udid, &record, &size) >= 0
      && Value(parsing: record, count: size) != nil
  }
}
