/// The attributes of a cookie: its expiry, flags and domain.
package final class CookieAttributes: Sendable {
  private static let day: Int = 86400

  /// The expiry date in ISO 8601, or nil if the cookie has none.
  package let expires: String?
  /// The seconds between the cookie's creation and its expiry. Nil if the store does not record both.
  let lifetime: Int?
  /// The flags as a Set-Cookie header spells them, such as `Secure`, `HttpOnly` and `SameSite=Lax`.
  package let flags: [String]
  /// The `Domain` of a Set-Cookie header.
  package let domain: String?

  package init(expires: String? = nil, lifetime: Int? = nil, flags: [String] = [], domain: String? = nil) {
    self.expires = expires
    self.lifetime = lifetime
    self.flags = flags
    self.domain = domain
  }

  /// Whether the cookie was set to last a day or more. Today's date is ignored, so that a later scan gives
  /// the same result. If the lifetime is unknown, any expiry from 2001 on counts as long-lived, because
  /// servers use earlier dates such as 1970 to delete a cookie.
  package var isLongLived: Bool { lifetime.map { $0 >= Self.day } ?? expires.map { $0 >= "2001" } ?? false }
}
