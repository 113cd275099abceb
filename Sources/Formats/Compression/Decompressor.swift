internal import CArchive
import ResidueModel

/// Reads bzip2, xz, zstd and LZ4 frames from start to end, through libarchive.
package final class Decompressor: StreamDecoder {
  package static let signatures: [(format: String, bytes: Bytes)] =
    [
      ("xz", Bytes([0xFD, 0x37, 0x7A, 0x58, 0x5A])),
      ("zstd", Bytes([0x28, 0xB5, 0x2F, 0xFD])),
      ("zstd", Bytes([0x50, 0x2A, 0x4D, 0x18])), ("lz4", Bytes([0x04, 0x22, 0x4D, 0x18])),
    ] + (1...9).map { ("bzip2", Bytes(utf8: "BZh\($0)1AY&SY")) }

  private let archive: OpaquePointer? = archive_read_new()
  private let source: any ByteSource
  private var position: Int = 0
  /// libarchive reads from this until it asks for more.
  private var input: Bytes = .init()
  package private(set) var damage: FormatError?

  /// The name of the format that `head` starts with, if it is one of these.
  package static func format(of head: Bytes) -> String? {
    signatures.first { head.hasPrefix($0.bytes) }?.format
  }

  /// LZMA has no signature, so it is tried only when asked for.
  package init(_ source: any ByteSource, isLZMA: Bool = false) {
    self.source = source
    // Where a codec is not linked in, libarchive would run a program on the evidence, and warns of it.
    let filters =
      [
        archive_read_support_filter_bzip2, archive_read_support_filter_xz, archive_read_support_filter_zstd,
        archive_read_support_filter_lz4,
      ] + (isLZMA ? [archive_read_support_filter_lzma] : [])
    var entry: OpaquePointer?
    let isOpen =
      filters.allSatisfy { $0(archive) == ARCHIVE_OK }
      && archive_read_support_format_raw(archive) == ARCHIVE_OK
      && archive_read_open(
        archive, Unmanaged.passUnretained(self).toOpaque(), nil,
        { _, decompressor, buffer in
          guard let decompressor, let buffer else { return -1 }
          return Unmanaged<Decompressor>.fromOpaque(decompressor).takeUnretainedValue().supply(buffer)
        }, nil) == ARCHIVE_OK
      && archive_read_next_header(archive, &entry) == ARCHIVE_OK && archive_filter_count(archive) > 1
    if !isOpen { damage = Self.damaged }
  }

  deinit { archive_read_free(archive) }

  private static var damaged: FormatError { .because("the compressed data is damaged or cut off") }

  /// Nil at the end, and after damage.
  package func read(upTo count: Int) -> Bytes? {
    guard damage == nil else { return nil }
    let piece = Bytes(capacity: count) { output in
      let read = archive_read_data(archive, output.baseAddress, count)
      if read < 0 { damage = Self.damaged }
      return max(read, 0)
    }
    return piece.isEmpty ? nil : piece
  }

  package static func expand(_ input: Bytes, limit: Int, isLZMA: Bool = false) -> Expansion {
    Decompressor(MemorySource(input), isLZMA: isLZMA).expansion(limit: limit) { input.count }
  }

  /// For a stream that other data follows. libarchive would call that damage, and drop its last block.
  package static func expand(streamAtStartOf input: Bytes, limit: Int) -> Expansion {
    let stream = input.slice(upTo: (try? length(ofStreamIn: input)) ?? input.count)
    let decompressor = Decompressor(MemorySource(stream))
    return decompressor.expansion(limit: limit) {
      Int(max(archive_filter_bytes(decompressor.archive, -1), 0))
    }
  }

  /// Nil for the formats whose end libarchive finds by itself.
  private static func length(ofStreamIn input: Bytes) throws(FormatError) -> Int? {
    // An xz footer repeats the header's flags.
    if format(of: input) == "xz" {
      return input.find(Bytes(joining: [input.slice(from: 6).slice(upTo: 2), "YZ"]), from: 12).map { $0 + 4 }
    }
    guard input.hasPrefix(Bytes([0x28, 0xB5, 0x2F, 0xFD])) else { return nil }
    // RFC 8878: a header whose flags give its length, blocks, and perhaps a checksum.
    var reader = try ByteReader(input, at: 4, for: "zstd frame")
    let flags = Int(try reader.byte(for: "zstd frame"))
    _ = try reader.take(
      [0, 1, 2, 4][flags & 3] + (flags >> 6 == 0 ? 1 : (1 << (flags >> 6)) + (flags & 0x20 == 0 ? 1 : 0)),
      for: "zstd frame")
    var block = 0
    while block & 1 == 0 {
      block = try reader.take(3, for: "zstd block").littleEndianNumber
      _ = try reader.take(block & 6 == 2 ? 1 : block >> 3, for: "zstd block")
    }
    return reader.offset + (flags & 4)
  }

  private func supply(_ buffer: UnsafeMutablePointer<UnsafeRawPointer?>) -> Int {
    guard let next = try? source.read(at: position, upTo: 1 << 20) else { return -1 }
    input = next
    position += input.count
    input.withBuffer { buffer.pointee = UnsafeRawPointer($0.baseAddress) }
    return input.count
  }
}
