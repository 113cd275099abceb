/// When a cookie expires, and who may send or read it.
package final class CookieTerms: Sendable {
  private static let day: Int = 86400

  /// In ISO 8601.
  package let expires: String?
  /// The seconds from when it was set until it expires. Nil if the store does not say when it was set.
  let lifetime: Int?
  /// As a Set-Cookie header writes them: `Secure`, `HttpOnly`, `SameSite=Lax`.
  package let flags: [String]
  /// The `Domain` of a Set-Cookie header.
  package let domain: String?

  package init(expires: String? = nil, lifetime: Int? = nil, flags: [String] = [], domain: String? = nil) {
    self.expires = expires
    self.lifetime = lifetime
    self.flags = flags
    self.domain = domain
  }

  /// Whether it was set to last a day or more. Today's date plays no part, so a later scan gives the same answer.
  /// A server deletes a cookie with a date in the last century.
  package var isLongLived: Bool { lifetime.map { $0 >= Self.day } ?? expires.map { $0 >= "2001" } ?? false }
}
