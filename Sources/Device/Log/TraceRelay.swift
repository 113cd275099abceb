import ResidueEssentials
import ResidueFormats
import ResidueModel

/// A client for the device's os_trace service, which sends log messages of every level.
///
/// The protocol is implemented here because libimobiledevice 1.3 has no client for it, and the client in 1.4
/// does not report when the device is disconnected.
struct TraceRelay: LogRelay {
  private struct Request: Encodable {
    let request: String = "StartActivity"
    /// Requests all processes, because the app gets a new process id if it is restarted during the capture.
    let process: Int = 0xFFFF_FFFF
    let filter: Int = 0xFFFF
    /// The flags that `idevicesyslog` sends, which include debug messages.
    let flags: Int = 0x3C

    enum CodingKeys: String, CodingKey {
      case request = "Request"
      case process = "Pid"
      case filter = "MessageFilter"
      case flags = "StreamFlags"
    }
  }

  private static let longestPacket: Int = 16 << 20

  private let connection: ServiceConnection
  private let process: Bytes

  init(of app: InstalledApp, on device: Device) throws {
    process = Bytes(utf8: app.executable)
    connection = try ServiceConnection(to: "com.apple.os_trace_relay", on: device)
    let request = Bytes(try PropertyListEncoder().encode(Request()))
    try connection.send(
      Bytes(joining: [withUnsafeBytes(of: UInt32(request.count).bigEndian) { Bytes($0) }, request]))
    let answer = try PropertyList.parse(packet(ofKind: connection.receive(1)[0]))
    guard answer["Status"]?.string == "RequestSuccessful" else {
      throw DeviceError("the device refused os_trace")
    }
  }

  func nextMessage() throws(ServiceConnection.Lost) -> Bytes? {
    guard let kind = try connection.nextByte() else { return nil }
    return TraceEntry.line(for: try packet(ofKind: kind), ifFrom: process)
  }

  func unfinishedMessage() -> Bytes? { nil }

  /// Receives a packet's length and then its content. The length is big-endian if `kind` is 1, and
  /// little-endian if it is 2.
  private func packet(ofKind kind: UInt8) throws(ServiceConnection.Lost) -> Bytes {
    let stored = try connection.receive(4)
    let length = (kind == 1 ? Array(stored) : stored.reversed()).reduce(0) { $0 << 8 | Int($1) }
    guard kind == 1 || kind == 2, length <= Self.longestPacket else { throw ServiceConnection.Lost() }
    return try connection.receive(length)
  }
}
