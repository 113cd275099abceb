import ResidueEssentials
import ResidueModel

/// One message from the os_trace service. Its packet has a binary header with lengths, followed by the path
/// of the process, the path of the library that logged the message, and the text.
struct TraceEntry {
  private static let levels: [UInt8: String] = [0: "Notice", 1: "Info", 2: "Debug", 16: "Error", 17: "Fault"]

  private let processID: UInt32
  private let seconds: Int64
  private let level: UInt8
  private let process: Bytes
  /// The name of the library or executable whose code logged the message.
  private let image: Bytes
  private let message: Bytes

  /// Returns the packet as a syslog-style line, or nil if `process` did not send it.
  static func line(for packet: Bytes, ifFrom process: Bytes) -> Bytes? {
    if let entry = try? TraceEntry(packet) { return entry.process == process ? entry.line : nil }
    // If iOS changes the packet's layout, a packet that names the process is kept as raw text, so that it is
    // still searched.
    guard packet.find(Bytes(joining: ["/", process, "\0"])) != nil else { return nil }
    return Bytes(utf8: Bytes(packet.map { $0 < 0x20 ? 0x20 : $0 }).string)
  }

  private init(_ packet: Bytes) throws(FormatError) {
    func field<Number: FixedWidthInteger & BitwiseCopyable>(_ type: Number.Type, at offset: Int)
      throws(FormatError)
      -> Number
    {
      try packet.littleEndian(type, at: offset, for: "trace header")
    }
    processID = try field(UInt32.self, at: 9)
    seconds = try field(Int64.self, at: 55)
    level = try field(UInt8.self, at: 68)
    var texts = try ByteReader(packet, at: field(UInt32.self, at: 5), for: "trace header")
    let processPath = try texts.take(field(UInt16.self, at: 37), for: "trace process")
    let imagePath = try texts.take(field(UInt16.self, at: 107), for: "trace image")
    let text = try texts.take(field(UInt32.self, at: 109), for: "trace message")
    // Only the names of the log's subsystem and category may follow the message. If the remaining bytes
    // differ from their lengths, the layout is unknown.
    let labels = Int(try field(UInt16.self, at: 117)) + Int(try field(UInt16.self, at: 121))
    guard texts.remaining == labels, processPath.hasSuffix("\0") else {
      throw .invalid("trace lengths", offset: 0)
    }
    process = processPath.untilNul.parts(separatedBy: "/").last ?? ""
    image = imagePath.untilNul.parts(separatedBy: "/").last ?? ""
    message = Bytes(text.filter { $0 != 0 })
  }

  private var line: Bytes {
    let time = Date(timeIntervalSince1970: Double(min(max(seconds, 0), 1 << 36))).formatted(.iso8601)
    let sender = image.isEmpty || image == process ? process.string : "\(process.string)(\(image.string))"
    let head =
      "\(time.replacing("T", with: " ")) \(sender)[\(processID)] <\(Self.levels[level] ?? "Default")>: "
    return Bytes(joining: [Bytes(utf8: head), message])
  }
}
