import ResidueModel

/// Cookies that sign a user in to a big provider, and whose names do not say so.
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

  /// Only so long a name is the provider's own wherever it stands.
  private static let shortestTellingName: Int = 5
  /// How many of a header's cookies are asked. Asking all would take quadratic time.
  private static let mostNeighbours: Int = 256

  private let domains: [Bytes]
  private let names: [Bytes]
  /// A cookie that comes with them, and shows whose they are where no host does.
  private let companion: Bytes?

  /// `*` in a domain, or after the start of a name, is any run of characters.
  private init(_ domains: String, _ names: String, beside companion: Bytes? = nil) {
    self.domains = Bytes(utf8: domains).parts(separatedBy: " ").map { Bytes(joining: ["*.", $0]) }
    self.names = Bytes(utf8: names).parts(separatedBy: " ")
    self.companion = companion
  }

  /// `header` holds the other cookies and the attributes of the header that it came in.
  static func includes(_ name: Bytes, host: () -> String?, header: [(name: Bytes, value: Bytes)]) -> Bool {
    let providers = all.filter {
      $0.names.contains { $0.first == name.first && PathGlob.matches($0, name: name) }
    }
    guard !providers.isEmpty else { return false }
    let neighbours = header.prefix(mostNeighbours)
    let domains = neighbours.filter { $0.name.string.lowercased() == "domain" }.map(\.value.string)
    let hosts = (domains + [host()].compactMap(\.self)).map { Bytes(utf8: "." + $0.lowercased()) }
    guard !hosts.isEmpty else {
      return name.count >= shortestTellingName
        || providers.contains { provider in neighbours.contains { $0.name == provider.companion } }
    }
    return providers.flatMap(\.domains).contains { domain in
      hosts.contains { PathGlob.matches(domain, name: $0) }
    }
  }

  /// Whether a cookie is kept as a sign-in is, whatever its name: from scripts, off plain HTTP, and past the session.
  /// A known provider's other cookies are none, and neither is one that names another purpose.
  static func isGuardedAsOne(_ name: Bytes, terms: CookieTerms?, host: () -> String?) -> Bool {
    guard let terms, terms.expires != nil, terms.flags.contains("HttpOnly"), terms.flags.contains("Secure"),
      doubtfulWords.isDisjoint(with: Lexicon.split(name))
    else { return false }
    let host = Bytes(utf8: "." + (host() ?? ""))
    return !all.lazy.flatMap(\.domains).contains { PathGlob.matches($0, name: host) }
  }

  /// Whether a cookie has some of those marks, so that a random value needs review. `Exceptions` has the known ones.
  static func mayBeOne(terms: CookieTerms?) -> Bool {
    guard let terms else { return false }
    return terms.isLongLived && (terms.flags.contains("HttpOnly") || terms.flags.contains("Secure"))
  }

  /// With one of these in its name, a guarded cookie is no sure sign-in. It may still need review.
  private static let doubtfulWords: Set<String> = Lexicon.set(
    """
    cf cfduid bm bmsc abck datadome incap visid awsalb awsalbcors waf csrf xsrf consent anon guest visitor device browser
    did tracking ab experiment locale cart
    """)
}
