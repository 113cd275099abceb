internal import COptional
import ResidueModel

/// A connection to lockdownd, which answers questions about a device and starts its services.
final class Lockdown {
  private static let label: String = "residue"

  private let device: Device
  private let client: OpaquePointer?

  /// Connects without a session, which needs no pairing but allows only basic queries.
  init(withoutSession device: Device) throws {
    var client: OpaquePointer?
    try DeviceError.check(
      device.library.lockdownd_client_new(device.handle, &client, Self.label), of: "the request to connect")
    self.device = device
    self.client = client
  }

  /// Opens a session with an unlocked device that already trusts this computer.
  init(_ device: Device) throws {
    // libimobiledevice's handshake pairs automatically if it finds no pairing record, or if the device
    // appears to run iOS 6 or older. Pairing changes the device, so both cases are ruled out first.
    guard device.hasPairRecord else { throw DeviceError.untrusted }
    let version = try Lockdown(withoutSession: device).values()["ProductVersion"]?.string ?? ""
    guard Int(version.prefix { $0 != "." }) ?? 0 >= 7 else {
      throw DeviceError("the device does not report iOS 7 or later; scan a backup of it instead")
    }
    var client: OpaquePointer?
    let status = device.library.lockdownd_client_new_with_handshake(device.handle, &client, Self.label)
    try DeviceError.check(status, of: "the request for a session")
    self.device = device
    self.client = client
    // `PasswordProtected` is true only while the screen is locked, when protected files cannot be read.
    guard try values()["PasswordProtected"]?.bool != true else { throw DeviceError.locked }
  }

  deinit { _ = device.library.lockdownd_client_free(client) }

  func values() throws -> Value {
    var node: UnsafeMutableRawPointer?
    try DeviceError.check(
      device.library.lockdownd_get_value(client, nil, nil, &node), of: "the request for its properties")
    return device.library.value(taking: node) ?? .null
  }

  /// Starts a service on the device, and connects to it with `constructor`, libimobiledevice's function for
  /// that kind of client. The caller must free the returned client.
  func connect(
    to service: String,
    with constructor: (OpaquePointer?, OpaquePointer?, UnsafeMutablePointer<OpaquePointer?>?) -> Int32
  ) throws -> OpaquePointer {
    var descriptor: OpaquePointer?
    defer { _ = device.library.lockdownd_service_descriptor_free(descriptor) }
    try DeviceError.check(device.library.lockdownd_start_service(client, service, &descriptor), of: service)
    var connection: OpaquePointer?
    let code = constructor(device.handle, descriptor, &connection)
    guard code == 0, let connection else { throw DeviceError.notResponding(to: service, code: code) }
    return connection
  }
}
