import ResidueFormats
import ResidueModel

/// Reads `Cookies.binarycookies`, where Foundation and WebKit save an app's cookies.
struct CookieCarver: Carver {
  let descriptor: CarverDescriptor = .init(
    kind: .cookies, summary: "HTTP cookies saved in Cookies.binarycookies",
    // The signature is "cook". The zero after it, the high byte of the page count, rules out text files that
    // start with "cookie".
    claims: [.magic("cook\0"), .path("*.binarycookies")])

  func carve(_ file: Artifact, into sink: RecordSink) throws {
    let settings = try CookieJar.forEachPage(in: file.bytes()) { page in
      // Each page of cookies is independent, so a damaged page is recorded as a gap and the next is still
      // read.
      try sink.recordingDamage { try CookieJar.forEachCookie(in: page) { try emit($0, into: sink) } }
    }
    if !settings.isEmpty { try sink.emit(uncounted: Field("settings", .data(settings), role: .part)) }
  }

  private func emit(_ cookie: CookieJar.Cookie, into sink: RecordSink) throws {
    let host = String(cookie.domain.string.trimmingPrefix("."))
    let parts: [(String, Bytes)] = [
      ("domain", cookie.domain), ("path", cookie.path), ("comment", cookie.comment),
      ("attributes", cookie.extras),
    ]
    let fields =
      [Field(cookie.name.string, .text(cookie.value), role: .cookie)]
      + parts.filter { !$1.isAllZero }.map { Field($0, .data($1), role: .part) }
    sink.list(.host, host)
    var record = Record(
      identity: [host], location: [LocationStep(.host, host)], fields: fields, encodings: ["binarycookies"])
    record.cookie = cookie.attributes
    try sink.emit(record)
  }
}
