internal import COptional
import ResidueModel

/// A stream of bytes to and from one of a device's services.
final class ServiceConnection {
  /// The error thrown when the device is disconnected, stops in the middle of a message, or sends an invalid
  /// packet.
  struct Lost: Error {}

  private let library: MobileDevice
  private let client: OpaquePointer

  init(to service: String, on device: Device) throws {
    library = device.library
    client = try Lockdown(device).connect(to: service, with: library.service_client_new)
  }

  deinit { _ = library.service_client_free(client) }

  func send(_ bytes: Bytes) throws(Lost) {
    var sent: UInt32 = 0
    let status = bytes.withBuffer {
      library.service_send(client, .init(OpaquePointer($0.baseAddress)), UInt32($0.count), &sent)
    }
    guard status == 0, sent == bytes.count else { throw Lost() }
  }

  /// Returns the next byte, or nil if none arrives within 100 milliseconds.
  ///
  /// Only one byte is requested, because over TLS libimobiledevice 1.3 discards the partial result of a
  /// longer read that times out.
  func nextByte() throws(Lost) -> UInt8? {
    var byte: CChar = 0
    var count: UInt32 = 0
    switch library.service_receive_with_timeout(client, &byte, 1, &count, 100) {
    case 0 where count == 1: return UInt8(truncatingIfNeeded: byte)
    case SERVICE_E_TIMEOUT: return nil
    default: throw Lost()
    }
  }

  /// Receives exactly `count` bytes. Throws if the device sends nothing for 10 seconds.
  func receive(_ count: Int) throws(Lost) -> Bytes {
    let bytes = Bytes(capacity: count) { buffer in
      var filled = 0
      while filled < count {
        var got: UInt32 = 0
        let status = library.service_receive_with_timeout(
          client, .init(OpaquePointer(buffer.baseAddress?.advanced(by: filled))), UInt32(count - filled),
          &got, 10_000)
        guard status == 0, got > 0 else { break }
        filled += Int(got)
      }
      return filled
    }
    guard bytes.count == count else { throw Lost() }
    return bytes
  }
}
