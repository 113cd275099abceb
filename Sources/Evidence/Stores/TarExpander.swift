internal import CArchive
import ResidueFormats
import ResidueModel
import ResiduePlatform

/// Expands a tar within bzip2, xz or zstd, which allow no random access, into a file without a name.
final class TarExpander {
  private static let signatures: [[UInt8]] = [
    Array("BZh".utf8), [0xFD, 0x37, 0x7A, 0x58, 0x5A], [0x28, 0xB5, 0x2F, 0xFD], [0x50, 0x2A, 0x4D, 0x18],
  ]

  private let archive: OpaquePointer? = archive_read_new()
  private let file: RegularFile
  private var position: Int = 0
  /// libarchive reads from this until it asks for more.
  private var input: Bytes = Bytes()
  private var damage: FormatError?

  private init(_ file: RegularFile) { self.file = file }

  deinit { archive_read_free(archive) }

  /// Nil if `file` is no such tar.
  static func expand(_ file: RegularFile, head: Bytes) throws(EvidenceError) -> (RegularFile, FormatError?)? {
    guard signatures.contains(where: { head.starts(with: $0) }) else { return nil }
    let expander = TarExpander(file)
    guard expander.start(), let header = expander.read(upTo: 512), TarArchive.isTar(header) else {
      return nil
    }
    var first = [header]
    do {
      return (try RegularFile.unnamed { first.popLast() ?? expander.read(upTo: 64 << 10) }, expander.damage)
    } catch {
      throw EvidenceError("cannot expand the tar (\(error)); set TMPDIR to a folder with room for it")
    }
  }

  private func start() -> Bool {
    archive_read_support_filter_bzip2(archive)
    archive_read_support_filter_xz(archive)
    archive_read_support_filter_zstd(archive)
    archive_read_support_format_raw(archive)
    let status = archive_read_open(
      archive, Unmanaged.passUnretained(self).toOpaque(), nil,
      { _, expander, buffer in
        guard let expander, let buffer else { return -1 }
        return Unmanaged<TarExpander>.fromOpaque(expander).takeUnretainedValue().supply(buffer)
      }, nil)
    var entry: OpaquePointer?
    return status == ARCHIVE_OK && archive_read_next_header(archive, &entry) == ARCHIVE_OK
  }

  private func supply(_ buffer: UnsafeMutablePointer<UnsafeRawPointer?>) -> Int {
    guard let next = try? file.read(at: position, upTo: 1 << 20) else { return -1 }
    input = next
    position += input.count
    input.withBuffer { buffer.pointee = UnsafeRawPointer($0.baseAddress) }
    return input.count
  }

  private func read(upTo count: Int) -> Bytes? {
    let piece = Bytes(capacity: count) { output in
      let read = archive_read_data(archive, output.baseAddress, count)
      if read < 0 { damage = .because("the compressed data is damaged or cut off") }
      return max(read, 0)
    }
    return piece.isEmpty ? nil : piece
  }
}
