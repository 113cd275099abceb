import ResidueModel

/// Splits a `.tracev3` file of the unified log into chunks, and finds the process that wrote each chunk.
/// Format: https://github.com/libyal/dtformats, "Apple Unified Logging and Activity Tracing formats"
package struct UnifiedLog {
  /// A block of log data from one process.
  package struct Chunk {
    /// The UUID of the process's executable, or nil if no catalog lists the process.
    package let executable: Bytes?
    package let data: Bytes
    /// Whether the chunk holds log messages. Other chunks hold a state dump, or an argument too
    /// large for its message.
    package let isFirehose: Bool
    /// The binaries that the process had loaded, sorted by address.
    let images: [Image]

    /// Returns the UUID of the binary that holds a message's format string, or nil if the string is in the
    /// system's shared cache or the binary is unknown.
    package func image(withFormatOf message: LogMessage) -> Bytes? {
      switch message.formatLocation {
      case .executable: executable
      case .library(let uuid): uuid
      case .address(let address):
        images[..<images.partitionPoint { $0.addresses.lowerBound <= address }].last.flatMap {
          $0.addresses.contains(address) ? $0.uuid : nil
        }
      case .sharedCache: nil
      }
    }
  }

  typealias Image = (addresses: ClosedRange<Int>, uuid: Bytes)

  package static let magic: Bytes = .init([0, 0x10, 0, 0, 0x11, 0, 0, 0])
  private static let catalogTag: UInt32 = 0x600B
  private static let setTag: UInt32 = 0x600D
  private static let firehoseTag: UInt32 = 0x6001
  private static let part: StaticString = "log chunk"

  /// The executable UUID of each process, keyed by the process's 12-byte identifier. It comes from the latest
  /// catalog, a chunk that lists the processes of the chunks after it.
  private var executables: [Bytes: Bytes] = [:]
  private var images: [Bytes: [Image]] = [:]
  private var problems: ReadErrors = .init()

  /// Visits every intact chunk, then throws if any was damaged. To save time, a compressed set of chunks is
  /// expanded only if `wants` accepts the UUID of an executable that logged to it, or accepts nil (unknown).
  package static func forEachChunk(
    in source: any ByteSource, wants: (_ executable: Bytes?) -> Bool, _ visit: (Chunk) throws -> Void
  ) throws {
    var log = UnifiedLog()
    var offset = 0
    var isWanted = wants(nil)
    while offset < source.size {
      let header = try source.read(at: offset, count: 16, for: part)
      let tag = try header.littleEndian(UInt32.self, at: 0, for: part)
      let size = try header.littleEndian(UInt64.self, at: 8, for: part)
      guard tag == 0x1000 || tag >> 8 == 0x60 || header.isAllZero else {
        throw FormatError.invalid(part, offset: offset)
      }
      let body = try source.read(at: offset + 16, upTo: Int(min(size, UInt64(Limits.valueBytes))))
      do {
        if tag == catalogTag {
          log.executables = [:]
          log.images = [:]
          isWanted = wants(nil)
          try log.read(catalog: body)
          isWanted = isWanted || log.executables.values.contains(where: wants)
        } else if tag == setTag, isWanted {
          try log.read(set: body, at: offset, visit)
        }
      } catch let error as FormatError {
        log.problems.add(error)
      }
      guard body.count == size else { throw FormatError.truncated(part, offset: offset) }
      offset += (16 + body.count + 7) & ~7
    }
    if let damage = log.problems.errors.first { throw damage }
  }

  private mutating func read(catalog: Bytes) throws(FormatError) {
    let part: StaticString = "log catalog"
    var reader = try ByteReader(
      catalog, at: 24 + Int(catalog.littleEndian(UInt16.self, at: 2, for: part)), for: part)
    for _ in 0..<(try catalog.littleEndian(UInt16.self, at: 4, for: part)) {
      let process = try reader.take(40, for: part)
      let uuid = 24 + 16 * Int(try process.littleEndian(UInt16.self, at: 4, for: part))
      executables[process.slice(8..<20)] = try catalog.slice(at: uuid, count: 16, for: part)
      var loaded: [Image] = []
      for _ in 0..<(try process.littleEndian(UInt32.self, at: 32, for: part)) {
        // Each entry has a size, four unused bytes, the index of a UUID, and a six-byte load address.
        let size = Int(try reader.littleEndian(UInt64.self, for: part) & 0xFFFF_FFFF)
        let packed = try reader.littleEndian(UInt64.self, for: part)
        let start = Int(packed >> 16)
        loaded.append(
          (start...start + size, catalog.slice(from: 24 + 16 * Int(packed & 0xFFFF)).slice(upTo: 16)))
      }
      images[process.slice(8..<20)] = loaded.sorted { $0.addresses.lowerBound < $1.addresses.lowerBound }
      let subsystems = Int(try reader.littleEndian(UInt32.self, for: part))
      _ = try reader.take(4 + (subsystems * 6 + 7) & ~7, for: part)
    }
  }

  private mutating func read(set: Bytes, at offset: Int, _ visit: (Chunk) throws -> Void) throws {
    let expansion = (AppleCodec(of: set) ?? .lz4).expand(set, limit: Limits.valueBytes)
    if expansion.ending != .complete { problems.add(.invalid("compressed log chunk", offset: offset)) }
    var rest = expansion.bytes
    while let start = rest.firstIndex(where: { $0 != 0 }) {
      var reader = ByteReader(rest.slice(from: start))
      let tag = try reader.littleEndian(UInt64.self, for: Self.part)
      let size = try reader.littleEndian(UInt64.self, for: Self.part)
      let data = reader.rest.slice(upTo: Int(clamping: size))
      try visit(
        Chunk(
          executable: executables[data.slice(upTo: 12)], data: data,
          isFirehose: UInt32(truncatingIfNeeded: tag) == Self.firehoseTag,
          images: images[data.slice(upTo: 12)] ?? []))
      guard data.count == size else { throw FormatError.truncated(Self.part, offset: offset) }
      rest = reader.rest.slice(from: data.count)
    }
  }
}
