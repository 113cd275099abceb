internal import CArchive
import ResidueModel

/// Reads bzip2, xz, zstd and LZ4 frames from start to end, through libarchive.
package final class Decompressor: StreamDecoder {
  private static let signatures: [(format: String, bytes: Bytes)] = [
    ("bzip2", "BZh"), ("xz", Bytes([0xFD, 0x37, 0x7A, 0x58, 0x5A])),
    ("zstd", Bytes([0x28, 0xB5, 0x2F, 0xFD])),
    ("zstd", Bytes([0x50, 0x2A, 0x4D, 0x18])), ("lz4", Bytes([0x04, 0x22, 0x4D, 0x18])),
  ]

  private let archive: OpaquePointer? = archive_read_new()
  private let source: any ByteSource
  private var position: Int = 0
  /// libarchive reads from this until it asks for more.
  private var input: Bytes = .init()
  package private(set) var damage: FormatError?

  /// The name of the format that `head` starts with, if it is one of these.
  package static func format(of head: Bytes) -> String? {
    signatures.first { head.hasPrefix($0.bytes) }.flatMap {
      $0.format != "bzip2" || head.has("1AY&SY", at: 4) ? $0.format : nil
    }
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

  package static func expand(_ input: Bytes, limit: Int = Limits.expandedBytes, isLZMA: Bool = false)
    -> Expansion
  {
    Decompressor(MemorySource(input), isLZMA: isLZMA).expansion(limit: limit) { input.count }
  }

  private func supply(_ buffer: UnsafeMutablePointer<UnsafeRawPointer?>) -> Int {
    guard let next = try? source.read(at: position, upTo: 1 << 20) else { return -1 }
    input = next
    position += input.count
    input.withBuffer { buffer.pointee = UnsafeRawPointer($0.baseAddress) }
    return input.count
  }
}
