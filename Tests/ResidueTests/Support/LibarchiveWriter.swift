import CArchive
import ResidueModel
import Testing

/// Writes archives with libarchive, which shares no code with our readers.
struct LibarchiveWriter: Sendable, CustomTestStringConvertible {
  struct Member {
    var name: String
    var content: Bytes = Bytes()
    var symbolicLink: String?
    var hardLink: String?
    var attribute: String?
  }

  static let modified: Int = 1_700_000_000
  static let zips: [LibarchiveWriter] = ["", "compression=store", "zip64"].map { Self("zip", options: $0) }
  static let tars: [LibarchiveWriter] = [Self("pax"), Self("gnutar"), Self("ustar")]
  static let compressedTars: [LibarchiveWriter] = ["gzip", "bzip2", "xz", "zstd"].map {
    Self("pax", filter: $0)
  }

  let format: String
  let filter: String?
  let options: String

  init(_ format: String, filter: String? = nil, options: String = "") {
    self.format = format
    self.filter = filter
    self.options = options
  }

  var testDescription: String { "\(format) \(filter ?? options)" }

  func pack(_ files: [String: Bytes]) throws -> Bytes {
    try pack(files.sorted { $0.key > $1.key }.map { Member(name: $0.key, content: $0.value) })
  }

  func pack(_ members: [Member]) throws -> Bytes {
    let scratch = try Scratch()
    let archive = archive_write_new()
    defer { archive_write_free(archive) }
    try #require(archive_write_set_format_by_name(archive, format) == ARCHIVE_OK)
    if let filter { try #require(archive_write_add_filter_by_name(archive, filter) == ARCHIVE_OK) }
    try #require(archive_write_set_options(archive, options) == ARCHIVE_OK)
    try #require(archive_write_open_filename(archive, scratch["archive"]) == ARCHIVE_OK)
    for member in members {
      let entry = archive_entry_new()
      defer { archive_entry_free(entry) }
      let type: UInt32 =
        member.symbolicLink != nil ? 0o120000 : member.name.hasSuffix("/") ? 0o40000 : 0o100000
      archive_entry_set_filetype(entry, type)
      archive_entry_set_pathname(entry, member.name)
      archive_entry_set_size(entry, Int64(member.content.count))
      archive_entry_set_mtime(entry, Self.modified, 0)
      if let target = member.symbolicLink { archive_entry_set_symlink(entry, target) }
      if let target = member.hardLink { archive_entry_set_hardlink(entry, target) }
      if let attribute = member.attribute { archive_entry_xattr_add_entry(entry, attribute, "1", 1) }
      try #require(archive_write_header(archive, entry) >= ARCHIVE_WARN)
      _ = member.content.withBuffer { archive_write_data(archive, $0.baseAddress, $0.count) }
    }
    try #require(archive_write_close(archive) == ARCHIVE_OK)
    return try scratch.read("archive")
  }
}
