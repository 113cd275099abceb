import ResidueModel

/// Reads a `multipart/form-data` body, taking the boundary from its first line.
package enum Multipart {
  /// Each part's headers, and its content under its form name.
  package static func parts(of body: Bytes) -> [Value.Member]? {
    let body = body.slice(from: body.hasPrefix("\r\n") ? 2 : 0)
    guard body.hasPrefix("--"), let lineEnd = body.slice(upTo: 80).find(byte: UInt8(ascii: "\n")),
      lineEnd > 3,
      body.slice(from: lineEnd + 1).slice(upTo: 8).map(\.lowered).elementsEqual("content-".utf8)
    else { return nil }
    let newline: Bytes = body[lineEnd - 1].is("\r") ? "\r\n" : "\n"
    let boundary = Bytes(joining: [newline, body.slice(upTo: lineEnd).trimmed])
    let blankLine = Bytes(joining: [newline, newline])
    var members: [Value.Member] = []
    var start = lineEnd + 1
    while start < body.count {
      let end = body.find(boundary, from: start) ?? body.count
      let part = body.slice(start..<end)
      let split = part.find(blankLine) ?? part.count
      let headers = part.slice(upTo: split)
      let name = XMLScanner.attributes(in: headers).first { $0.name.hasSuffix("name") }?.value
      members.append(Value.Member("#headers", .text(headers)))
      members.append(Value.Member(name ?? "part", .data(part.slice(from: split + blankLine.count))))
      start = end + boundary.count
    }
    return members
  }
}
