import ResidueModel

/// Reads a `multipart/form-data` body of any size. The boundary is taken from the body's first line.
/// Format: RFC 7578
package struct Multipart {
  private static let maxHeadersSize: Int = 64 << 10

  private let boundary: Bytes
  private let blankLine: Bytes
  private let firstPart: Int

  /// Returns nil unless `head` starts with a boundary line followed by a `Content-` header.
  package init?(head: Bytes) {
    let lead = head.hasPrefix("\r\n") ? 2 : 0
    let body = head.slice(from: lead)
    guard body.hasPrefix("--"), let lineEnd = body.slice(upTo: 80).find(byte: UInt8(ascii: "\n")),
      lineEnd > 3,
      body.slice(from: lineEnd + 1).slice(upTo: 8).map(\.lowered).elementsEqual("content-".utf8)
    else { return nil }
    let newline: Bytes = body[lineEnd - 1].is("\r") ? "\r\n" : "\n"
    boundary = Bytes(joining: [newline, body.slice(upTo: lineEnd).trimmed])
    blankLine = Bytes(joining: [newline, newline])
    firstPart = lead + lineEnd + 1
  }

  /// Visits each part of the body as two members: its headers under `#headers`, and its content under the
  /// name of its form field.
  package func read(_ source: any ByteSource, _ visit: ([Value.Member]) -> Void) throws(FormatError) {
    var buffered = BufferedSource(source, capacity: 1 << 20)
    var start = firstPart
    while start < source.size {
      let head = try buffered.read(at: start, upTo: Self.maxHeadersSize)
      let end = try buffered.find(boundary, from: start) ?? source.size
      let partHead = head.slice(upTo: end - start)
      let split = partHead.find(blankLine)
      let headers = partHead.slice(upTo: split ?? partHead.count)
      let name = XMLScanner.attributes(in: headers).first { $0.name.hasSuffix("name") }?.value
      let offset = start + headers.count + (split == nil ? 0 : blankLine.count)
      let content = SourceWindow(source, offset: offset, size: end - offset)
      let value: Value =
        if content.size > Limits.parsedBytes { .stream(Value.Stream(content)) } else {
          .data(try content.readAll())
        }
      visit([Value.Member("#headers", .text(headers)), Value.Member(name ?? "part", value)])
      start = end + boundary.count
    }
  }
}
