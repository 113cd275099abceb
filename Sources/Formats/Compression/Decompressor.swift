internal import CArchive
import ResidueModel

/// Decompresses a bzip2, xz, zstd or LZ4 stream sequentially, using libarchive.
package final class Decompressor: StreamDecoder {
  private static let zstdMagic: Bytes = .init([0x28, 0xB5, 0x2F, 0xFD])
  package static let signatures: [(format: String, bytes: Bytes)] =
    [
      ("xz", Bytes([0xFD, 0x37, 0x7A, 0x58, 0x5A])),
      ("zstd", zstdMagic),
      ("zstd", Bytes([0x50, 0x2A, 0x4D, 0x18])), ("lz4", Bytes([0x04, 0x22, 0x4D, 0x18])),
    ] + (1...9).map { ("bzip2", Bytes(utf8: "BZh\($0)1AY&SY")) }

  private let archive: OpaquePointer? = archive_read_new()
  private let source: any ByteSource
  private var position: Int = 0
  /// The input chunk that libarchive is reading. It must stay alive until libarchive asks for the next chunk.
  private var input: Bytes = .init()
  package private(set) var damage: FormatError?

  /// Returns the name of the format whose signature `head` starts with, such as `xz`, or nil if there is
  /// none.
  package static func format(of head: Bytes) -> String? {
    signatures.first { head.hasPrefix($0.bytes) }?.format
  }

  /// Opens a stream. LZMA has no signature, so it is tried only if `isLZMA` is true.
  package init(_ source: any ByteSource, isLZMA: Bool = false) {
    self.source = source
    // If a codec is not linked in, libarchive returns a warning and would run an external program on the
    // evidence. So any result other than ARCHIVE_OK counts as failure.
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

  /// Returns the next decompressed bytes, or nil at the end of the stream or after damage.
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

  /// Decompresses a stream that is followed by other data. The input is first cut at the stream's end,
  /// because libarchive would treat the trailing data as damage and drop the last block.
  package static func expand(streamAtStartOf input: Bytes, limit: Int) -> Expansion {
    let stream = input.slice(upTo: (try? length(ofStreamIn: input)) ?? input.count)
    let decompressor = Decompressor(MemorySource(stream))
    return decompressor.expansion(limit: limit) {
      Int(max(archive_filter_bytes(decompressor.archive, -1), 0))
    }
  }

  /// Returns the length of the xz or zstd stream at the start of `input`. Returns nil if the end is missing,
  /// and for the other formats, whose end libarchive finds by itself.
  private static func length(ofStreamIn input: Bytes) throws(FormatError) -> Int? {
    // An xz stream ends with a copy of the header's two flag bytes, followed by "YZ".
    if format(of: input) == "xz" {
      return input.find(Bytes(joining: [input.slice(from: 6).slice(upTo: 2), "YZ"]), from: 12).map { $0 + 4 }
    }
    guard input.hasPrefix(zstdMagic) else { return nil }
    let blocks = try wholeBlocks(ofZstd: input)
    return blocks.hasLast ? blocks.end + Int(input[4] & 4) : nil
  }

  /// Decompresses a zstd frame that was flushed but may never have been finished, as in a log that is still
  /// open. An unfinished frame is completed by adding an empty last block after its complete blocks.
  static func expand(unfinishedZstd input: Bytes, limit: Int) -> Expansion {
    guard input.hasPrefix(zstdMagic), let blocks = try? wholeBlocks(ofZstd: input) else {
      return Expansion(bytes: Bytes(), consumed: 0, ending: .damaged)
    }
    guard !blocks.hasLast else { return expand(input, limit: limit) }
    let text = expand(Bytes(joining: [input.slice(upTo: blocks.end), "\u{1}\0\0"]), limit: limit)
    let isCut = text.ending == .complete && blocks.end < input.count
    return Expansion(bytes: text.bytes, consumed: blocks.end, ending: isCut ? .damaged : text.ending)
  }

  /// Returns the offset after the last complete block of a zstd frame, and whether that block ends the frame.
  /// In RFC 8878, a frame is a header whose flags give its length, then blocks, then an optional checksum.
  private static func wholeBlocks(ofZstd input: Bytes) throws(FormatError) -> (end: Int, hasLast: Bool) {
    var reader = try ByteReader(input, at: 4, for: "zstd frame")
    let flags = Int(try reader.byte(for: "zstd frame"))
    _ = try reader.take(
      [0, 1, 2, 4][flags & 3] + (flags >> 6 == 0 ? 1 : (1 << (flags >> 6)) + (flags & 0x20 == 0 ? 1 : 0)),
      for: "zstd frame")
    var end = reader.offset
    while let block = try? reader.take(3, for: "zstd block").littleEndianNumber,
      (try? reader.take(block & 6 == 2 ? 1 : block >> 3, for: "zstd block")) != nil
    {
      end = reader.offset
      if block & 1 == 1 { return (end, true) }
    }
    return (end, false)
  }

  private func supply(_ buffer: UnsafeMutablePointer<UnsafeRawPointer?>) -> Int {
    guard let next = try? source.read(at: position, upTo: 1 << 20) else { return -1 }
    input = next
    position += input.count
    input.withBuffer { buffer.pointee = UnsafeRawPointer($0.baseAddress) }
    return input.count
  }
}
