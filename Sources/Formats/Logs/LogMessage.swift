import ResidueModel

/// One call of `os_log` or `NSLog`, as stored in the unified log. Apple calls a chunk of these a "firehose".
///
/// The log stores only the arguments and the location of the format string. ``LogStrings`` rebuilds the text.
package struct LogMessage {
  private static let part: StaticString = "log message"

  /// The binary that holds the message's format string. In a Debug build it is the library `X.debug.dylib`.
  enum FormatLocation {
    case executable
    case library(uuid: Bytes)
    case address(Int)
    case sharedCache
  }

  let formatLocation: FormatLocation
  /// The offset of the format string within its binary.
  let formatOffset: Int
  /// The message's arguments as text. An argument that was logged as private is empty.
  private(set) var arguments: [Bytes] = []
  /// The arguments that are strings or object descriptions.
  package private(set) var stringArguments: [Bytes] = []

  /// Returns the messages in a chunk that can be parsed. The caller searches the raw bytes to cover
  /// the others.
  package static func all(inFirehose chunk: Bytes) -> [LogMessage] {
    let size = (try? chunk.littleEndian(UInt16.self, at: 16, for: part)) ?? 0
    var rest = chunk.slice(upTo: 16 + Int(size)).slice(from: 32)
    var messages: [LogMessage] = []
    while let length = try? Int(rest.littleEndian(UInt16.self, at: 22, for: part)), rest[0] != 0 {
      if rest[0] == 4, let message = try? LogMessage(rest.slice(upTo: 24 + length)) {
        messages.append(message)
      }
      rest = rest.slice(from: (24 + length + 7) & ~7)
    }
    return messages
  }

  private init(_ entry: Bytes) throws(FormatError) {
    let flags = try entry.littleEndian(UInt16.self, at: 2, for: Self.part)
    formatOffset = Int(try entry.littleEndian(UInt32.self, at: 4, for: Self.part))
    var reader = try ByteReader(entry, at: 24, for: Self.part)
    func size(of optional: KeyValuePairs<UInt16, Int>) -> Int {
      optional.reduce(0) { $0 + (flags & $1.key == 0 ? 0 : $1.value) }
    }
    // Skips the optional activity id, persona id and range of private data.
    _ = try reader.take(size(of: [1: 8, 0x40: 4, 0x100: 4]), for: Self.part)
    let caller = Int(try reader.littleEndian(UInt32.self, for: Self.part))
    switch flags & 0x2E {
    case 2: formatLocation = .executable
    case 8:
      formatLocation = .address(Int(try reader.littleEndian(UInt16.self, for: Self.part)) << 32 | caller)
    case 0xA: formatLocation = .library(uuid: try reader.take(16, for: Self.part))
    default:
      formatLocation = .sharedCache
      _ = try reader.take(size(of: [0x20: 2]) + (flags & 0xE == 0xC ? 2 : 0), for: Self.part)
    }
    // Skips the optional subsystem, time to live and reference to oversize data, and then a summary byte.
    _ = try reader.take(size(of: [0x200: 2, 0x400: 1, 0x800: 2]) + 1, for: Self.part)
    var items: [(type: UInt8, value: Bytes)] = []
    for _ in 0..<(try reader.byte(for: Self.part)) {
      items.append(
        (try reader.byte(for: Self.part), try reader.take(reader.byte(for: Self.part), for: Self.part)))
    }
    // Skips the precision argument of `%.*s`, which is not printed. If a type's low bit is set, the argument
    // was logged as private.
    for (type, value) in items where type >> 4 != 1 {
      if type & 1 == 1 {
        arguments.append(Bytes())
      } else if type >> 4 == 0 {
        arguments.append(Bytes(utf8: String(UInt(bitPattern: value.littleEndianNumber))))
      } else {
        let start = Int(try value.littleEndian(UInt16.self, at: 0, for: Self.part))
        let size = Int(try value.littleEndian(UInt16.self, at: 2, for: Self.part))
        arguments.append(reader.rest.slice(from: start).slice(upTo: size & 0x7FFF).untilNul)
        stringArguments += arguments.suffix(1).filter(PlainText.isText)
      }
    }
    guard arguments.reduce(0, { $0 + $1.count }) <= entry.count * 4 else {
      throw .invalid(Self.part, offset: 0)
    }
  }
}
