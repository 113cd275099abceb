import ResidueFormats
import ResidueModel

/// Reads the cookies that Foundation and WebKit save for an app.
struct CookieCarver: Carver {
  let descriptor: CarverDescriptor = .init(
    kind: .cookies, summary: "Cookies.binarycookies",
    // The page count's high byte tells the signature from text that starts with "cookie".
    claims: [.magic("cook\0"), .path("*.binarycookies")])

  func carve(_ file: Artifact, into sink: RecordSink) throws {
    let settings = try CookieJar.forEachPage(in: file.bytes()) { page in
      // Pages stand alone, so a torn one is a gap, not the end.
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
      identity: [host], place: [Step(.host, host)], fields: fields, trail: ["binarycookies"])
    record.cookie = cookie.terms
    try sink.emit(record)
  }
}
