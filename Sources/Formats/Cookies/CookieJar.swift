import ResidueModel

/// Reads `.binarycookies` files, in which `HTTPCookieStorage` keeps an app's cookies.
///
/// A file is a list of pages and a page is a list of cookies, so call `forEachPage` and then `forEachCookie`.
/// Format: https://github.com/libyal/dtformats, "Safari Cookies"
package enum CookieJar {
  package struct Cookie {
    package let domain: Bytes
    package let name: Bytes
    package let path: Bytes
    package let value: Bytes
    package let comment: Bytes
    /// The bytes after the cookie's strings: a property list of newer attributes, or empty.
    package let extras: Bytes
    package let attributes: CookieAttributes
  }

  package static let magic: Bytes = "cook"
  private static let cookieHeaderSize: Int = 56

  /// Visits the file's pages in order. A truncated last page is visited before the error is thrown.
  ///
  /// - Returns: The property list of settings that ends the file, which is empty in old files.
  package static func forEachPage(in bytes: Bytes, _ visit: (Bytes) throws -> Void) throws -> Bytes {
    var file = ByteReader(bytes)
    try file.expect(magic, for: "cookie file signature")
    let pageCount = try file.bigEndian(UInt32.self, for: "page count")
    // Taking the whole table of page sizes first makes a forged page count fail before the loop starts.
    var sizes = ByteReader(try file.take(UInt64(pageCount) * 4, for: "page table"))
    while !sizes.isAtEnd {
      let size = Int(try sizes.bigEndian(UInt32.self, for: "page size"))
      try visit(file.rest.slice(upTo: size))
      _ = try file.take(size, for: "cookie page")
    }
    // Skips the checksum, signature and length that precede the property list.
    return file.rest.slice(from: 12)
  }

  /// Visits every intact cookie of a page, then throws if any was damaged.
  package static func forEachCookie(in page: Bytes, _ visit: (Cookie) throws -> Void) throws {
    var header = ByteReader(page)
    try header.expect("\0\0\u{1}\0", for: "cookie page signature")
    let count = try header.littleEndian(UInt32.self, for: "cookie count")
    var offsets = ByteReader(try header.take(UInt64(count) * 4, for: "cookie table"))
    var unread = page.count
    var damage: FormatError?
    while !offsets.isAtEnd {
      let offset = Int(try offsets.littleEndian(UInt32.self, for: "cookie offset"))
      do {
        let size = try page.littleEndian(UInt32.self, at: offset, for: "cookie")
        let record = try page.slice(at: offset, count: size, for: "cookie")
        // Without this check, overlapping cookies could make a small page yield gigabytes.
        guard record.count <= unread else { throw FormatError.invalid("cookie size", offset: offset) }
        unread -= record.count
        try visit(cookie(record))
      } catch let error as FormatError {
        damage = damage ?? error
      }
    }
    if let damage { throw damage }
  }

  private static func cookie(_ record: Bytes) throws(FormatError) -> Cookie {
    var end = cookieHeaderSize
    func string(at field: Int) throws(FormatError) -> Bytes {
      let offset = try record.littleEndian(UInt32.self, at: field, for: "cookie header")
      guard offset != 0 else { return Bytes() }
      var reader = try ByteReader(record, at: offset, for: "cookie text")
      defer { end = max(end, reader.offset) }
      return try reader.nulTerminated(for: "cookie text")
    }
    let flags = try record.littleEndian(UInt32.self, at: 8, for: "cookie header")
    func secondsSince2001(at field: Int) throws(FormatError) -> Int? {
      let seconds = Double(bitPattern: try record.littleEndian(UInt64.self, at: field, for: "cookie header"))
      return (1..<1e12).contains(seconds) ? Int(seconds) : nil
    }
    let expires = try secondsSince2001(at: 40)
    let created = try? secondsSince2001(at: 48)
    let attributes = CookieAttributes(
      expires: expires.flatMap { Timestamp.iso8601($0 + Timestamp.startOf2001) },
      lifetime: created.flatMap { created in expires.map { $0 - created } },
      flags: [(1, "Secure"), (4, "HttpOnly")].filter { flags & $0.0 != 0 }.map(\.1))
    return try Cookie(
      domain: string(at: 16), name: string(at: 20), path: string(at: 24), value: string(at: 28),
      comment: (try? string(at: 32)) ?? Bytes(), extras: record.slice(from: end), attributes: attributes)
  }
}
