import ResidueModel

/// One large provider's sign-in cookies, for names that do not reveal their purpose, such as Facebook's `xs`.
struct SignInCookies: Sendable {
  private static let all: [SignInCookies] = [
    .init("facebook.com messenger.com", "xs", beside: "c_user"),
    .init("google.com youtube.com", "OSID __Secure-OSID LOGIN_INFO oauth_token"),
    .init("apple.com icloud.com", "myacinfo aasp"),
    .init("live.com microsoft.com microsoftonline.com", "MSPAuth RPSSecAuth RPSAuth __Host-MSAAUTH"),
    .init("sharepoint.com", "FedAuth rtFa"),
    .init("amazon.*", "at-main at-acb*"),
    .init("linkedin.com", "li_at li_rm li_a"),
    .init("twitter.com x.com", "kdt"),
    .init("yahoo.com yahoo.co.jp", "T Y SSL"),
    .init("slack.com", "d"),
    .init("spotify.com", "sp_dc"),
    .init("netflix.com", "NetflixId SecureNetflixId"),
    .init("dropbox.com", "jar lid"),
    .init("steamcommunity.com steampowered.com", "steamLoginSecure steamRefresh_steam"),
    .init("okta.com", "idx"),
    .init("vk.com vk.ru", "remixsid remixnsid"),
    .init("baidu.com", "BDUSS BDUSS_BFESS"),
    .init("weibo.com weibo.cn", "SUB"),
    .init("qq.com", "skey p_skey"),
    .init("naver.com", "NID_AUT NID_SES"),
    .init("kakao.com", "_kawlt _karmt"),
  ]

  /// When the host is unknown, a cookie's name must be this long to identify its provider: `li_at` does, and
  /// `xs` does not.
  private static let shortestDistinctiveName: Int = 5
  /// The most cookies of one header that are examined. Examining all of them would take quadratic time.
  private static let mostNeighbours: Int = 256

  private let domains: [Bytes]
  private let names: [Bytes]
  /// Another cookie that the provider sends with these, which identifies the provider when the host is
  /// unknown.
  private let companion: Bytes?

  /// Both lists are separated by spaces, and may use the wildcard `*`. A name must not start with the
  /// wildcard.
  private init(_ domains: String, _ names: String, beside companion: Bytes? = nil) {
    self.domains = Bytes(utf8: domains).parts(separatedBy: " ").map { Bytes(joining: ["*.", $0]) }
    self.names = Bytes(utf8: names).parts(separatedBy: " ")
    self.companion = companion
  }

  /// Returns whether `name` is a known provider's sign-in cookie. `header` has the other cookies and
  /// attributes from the same header.
  static func includes(_ name: Bytes, host: () -> String?, header: [(name: Bytes, value: Bytes)]) -> Bool {
    let providers = all.filter {
      $0.names.contains { $0.first == name.first && PathGlob.matchesComponent($0, name: name) }
    }
    guard !providers.isEmpty else { return false }
    let neighbours = header.prefix(mostNeighbours)
    let domains = neighbours.filter { $0.name.string.lowercased() == "domain" }.map(\.value.string)
    let hosts = (domains + [host()].compactMap(\.self)).map { Bytes(utf8: "." + $0.lowercased()) }
    guard !hosts.isEmpty else {
      return name.count >= shortestDistinctiveName
        || providers.contains { provider in neighbours.contains { $0.name == provider.companion } }
    }
    return providers.flatMap(\.domains).contains { domain in
      hosts.contains { PathGlob.matchesComponent(domain, name: $0) }
    }
  }

  /// Returns whether a cookie is protected like a sign-in cookie: `HttpOnly`, `Secure` and persistent.
  /// Returns false if its name suggests another purpose, or if its host is in `all`, whose sign-in cookies
  /// are known by name.
  static func isProtectedLikeSignIn(_ name: Bytes, attributes: CookieAttributes?, host: () -> String?) -> Bool
  {
    guard let attributes, attributes.expires != nil, attributes.flags.contains("HttpOnly"),
      attributes.flags.contains("Secure"),
      otherPurposeWords.isDisjoint(with: Lexicon.split(name))
    else { return false }
    let host = Bytes(utf8: "." + (host() ?? ""))
    return !all.lazy.flatMap(\.domains).contains { PathGlob.matchesComponent($0, name: host) }
  }

  /// Returns whether a cookie is long-lived and either `HttpOnly` or `Secure`, so that a random value needs
  /// review. `CookieExceptions.swift` lists the cookies that are known to be harmless.
  static func mayBeSignIn(attributes: CookieAttributes?) -> Bool {
    guard let attributes else { return false }
    return attributes.isLongLived
      && (attributes.flags.contains("HttpOnly") || attributes.flags.contains("Secure"))
  }

  /// Words in a cookie's name that suggest a purpose other than signing in. Such a cookie may still need
  /// review.
  private static let otherPurposeWords: Set<String> = Lexicon.set(
    """
    cf cfduid bm bmsc abck datadome incap visid awsalb awsalbcors waf csrf xsrf consent anon guest visitor device browser
    did tracking ab experiment locale cart
    """)
}
