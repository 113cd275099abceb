import ResidueModel

/// Caches the ``NameMeaning`` of keys and column names, since the same few recur in every row and document.
final class NameCache {
  final class Entry {
    let name: Bytes
    let meaning: NameMeaning
    /// True once the name itself has been searched for secrets and had none.
    var isHarmless: Bool = false
    /// The name's meaning for an ordinary cookie, one that does not look like a sign-in. Nil until first
    /// needed.
    fileprivate var cookieMeaning: NameMeaning?
    /// The name with its ids and numbers replaced, so that names which differ only by those are equal.
    private(set) lazy var template: String = SimilarNames.template(of: name.string)
    private(set) lazy var templateHash: Int = template.hashValue
    /// Whether the name is so long that it is probably prose, and not a name that a programmer chose.
    let isSentence: Bool
    /// The name in the form that the column classifier takes as input.
    private(set) lazy var phrase: Phrase = .init(name: name)

    init(name: Bytes, meaning: NameMeaning) {
      self.name = name
      self.meaning = meaning
      isSentence = name.count > 120 || name.count(where: \.isSpace) > 5
    }
  }

  private let index: NameIndex
  /// The cached entries, indexed by a hash of the name. A collision replaces the older entry, so a file with
  /// a million keys cannot grow the cache.
  @exclusivity(unchecked) private var slots: [Entry?] = Array(repeating: nil, count: 1 << 14)

  init(_ index: NameIndex) { self.index = index }

  func entry(for name: Bytes) -> Entry {
    let slot = Int(name.slice(upTo: 256).quickHash() >> 50)
    if let entry = slots[slot], entry.name == name { return entry }
    let entry = Entry(name: name.detached, meaning: index.meaning(of: name, isCookie: false))
    if name.count <= 256 { slots[slot] = entry }
    return entry
  }

  func entry(for name: String) -> Entry { Bytes.borrowing(name) { entry(for: $0) } }

  /// Returns the meaning of a cookie's name, taking into account whether the cookie looks like a sign-in.
  ///
  /// - Parameters:
  ///   - header: All cookies and attributes of the header that contains the cookie.
  ///   - attributes: The cookie's flags and expiry, if they are known.
  ///   - isCopy: Whether the cookie is in a log or in an app's own record. Its attributes alone can then ask
  ///     for a review, but cannot make it a sign-in cookie.
  func meaning(
    ofCookie name: Bytes, host: @autoclosure () -> String?, header: [(name: Bytes, value: Bytes)] = [],
    attributes: CookieAttributes? = nil, isCopy: Bool = false
  ) -> NameMeaning {
    guard !SignInCookies.includes(name, host: host, header: header) else {
      return index.meaning(of: name, isCookie: true, signIn: .issued)
    }
    let isGuarded = !isCopy && SignInCookies.isProtectedLikeSignIn(name, attributes: attributes, host: host)
    let mayBeSignIn = SignInCookies.mayBeSignIn(attributes: attributes)
    if isGuarded || mayBeSignIn {
      return index.meaning(
        of: name, isCookie: true, signIn: isGuarded ? .mixedCase : nil, mayBeSignIn: mayBeSignIn)
    }
    let entry = entry(for: name)
    let meaning = entry.cookieMeaning ?? index.meaning(of: name, isCookie: true)
    entry.cookieMeaning = meaning
    return meaning
  }
}
