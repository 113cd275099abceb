internal import COptional

/// An error that stops a collection from a device or Simulator. The message gives the cause and what to do.
package struct DeviceError: Error, CustomStringConvertible {
  package let description: String

  init(_ description: String) { self.description = description }

  static let noLibrary: DeviceError = .init(
    "the device commands need libimobiledevice; install libimobiledevice-utils and usbmuxd (apt), or libimobiledevice (brew)"
  )
  static let noDaemon: DeviceError = .init(
    "usbmuxd is not running; plug the device in, and on Linux install and start usbmuxd")
  static let noDevice: DeviceError = .init("no device is connected; plug one in by USB and unlock it")
  static let locked: DeviceError = .init("the device is locked; unlock it, keep it awake and try again")
  static let untrusted: DeviceError = .init(
    "the device does not trust this computer; have its owner unlock it, run 'idevicepair pair' and tap Trust")

  static func notResponding(to request: String, code: some BinaryInteger) -> DeviceError {
    DeviceError(
      "the device did not answer \(request) (error \(code)); check the cable, unlock it and try again")
  }

  /// Throws the error that a lockdownd status code stands for, unless the code is 0. `request` names the
  /// request in the message.
  static func check(_ status: Int32, of request: String) throws {
    switch status {
    case 0: return
    case LOCKDOWN_E_PASSWORD_PROTECTED, LOCKDOWN_E_ESCROW_LOCKED: throw locked
    case LOCKDOWN_E_INVALID_HOST_ID, LOCKDOWN_E_INVALID_CONF, LOCKDOWN_E_INVALID_PAIR_RECORD,
      LOCKDOWN_E_USER_DENIED_PAIRING, LOCKDOWN_E_PAIRING_DIALOG_RESPONSE_PENDING:
      throw untrusted
    case LOCKDOWN_E_INVALID_SERVICE, LOCKDOWN_E_SERVICE_PROHIBITED, LOCKDOWN_E_MC_PROTECTED:
      throw DeviceError(
        "the device refused \(request); a management profile may forbid it, so use another device")
    default: throw notResponding(to: request, code: status)
    }
  }
}
