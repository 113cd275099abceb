/// When a cookie expires, and who may send or read it.
package final class CookieTerms: Sendable {
  /// In ISO 8601.
  package let expires: String?
  /// As a Set-Cookie header writes them: `Secure`, `HttpOnly`, `SameSite=Lax`.
  package let flags: [String]

  package init(expires: String? = nil, flags: [String] = []) {
    self.expires = expires
    self.flags = flags
  }
}
