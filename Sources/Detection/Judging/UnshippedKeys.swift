import ResidueModel

/// Finds the API keys that are in an app's data but not in its bundle. The user may have entered such a key,
/// like a `MistralAPIKey` in the preferences of a chat client.
package enum UnshippedKeys {
  /// A function that calls `visit` with each file of the app's bundle, and returns false if the app's
  /// executable is missing or encrypted.
  package typealias BundleReader = (_ visit: (any ByteSource) -> Void) -> Bool

  private static let chunkSize: Int = 4 << 20
  /// The names of services whose API keys are public, and other words that mark a key as public.
  private static let publicKeyWords: Tag =
    RuleException.analytics + """
      firebase crashlytics sentry segment rudderstack snowplow appcenter branch applovin facebook braze appboy onesignal
      airship urbanairship revenuecat intercom algolia launchdarkly iterable klaviyo superwall adapty statsig
      public publishable sdk writekey projecttoken clientkey clienttoken
      """

  /// Returns whether `match` should be looked up in the bundle. That is so if a name such as `apiKey` is the
  /// only sign that the key ships with the app, and no word such as `sentry` or `publishable` marks it as
  /// public.
  static func needsBundleLookup(_ match: Match, in file: FileMatches, by detector: Detector) -> Bool {
    // Google's keys are checked too, because a public Maps key and a private Gemini key look alike. A key in
    // the web cache belongs to a website, so it is not checked.
    guard [.clientKey, .googleKey].contains(detector.rules[match.rule].ruleID), match.matchOrigin == .rule(),
      match.fittingRules.contains(where: { detector.rules[$0].ruleID == .clientKey }),
      !match.isMarked, !file.isInBundle, !file.isSystemOwned, file.carver != StoreKind.webCache.id
    else { return false }
    let location = Location(match.label + match.keyPath)
    // Firebase's database stores the app's own data, so that SDK's name does not make a key public.
    let sdk = (SDK.owning(file.path)?.sdk ?? SDK.writing(at: location))?.name
    let names =
      match.keyPath.map(\.text)
      + [location.host, sdk?.hasSuffix("Database") == true ? nil : sdk].compactMap(\.self)
    return !names.map { Lexicon.split($0) }.contains { words in
      (words + zip(words, words.dropFirst()).map { $0 + $1 }).contains(where: publicKeyWords.contains)
    }
  }

  /// Returns the keys that appear in no file of the bundle, in either UTF-8 or UTF-16. Returns no keys if the
  /// app's executable is missing or encrypted.
  static func among(_ keys: Set<Bytes>, bundle: BundleReader) -> Set<Bytes> {
    guard let longest = keys.map(\.count).max() else { return [] }
    let forms: [(key: Bytes, form: Bytes)] = keys.flatMap {
      [($0, $0), ($0, Bytes($0.flatMap { [$0, 0] }.dropLast()))]
    }
    let matcher = LiteralMatcher(forms.map(\.form))
    var missing = keys
    let isReadable = bundle { file in
      for start in stride(from: 0, to: file.size, by: chunkSize) where !missing.isEmpty {
        guard let chunk = try? file.read(at: start, upTo: chunkSize + longest * 2) else { return }
        for hit in matcher.matches(in: chunk) { missing.remove(forms[hit.literal].key) }
      }
    }
    return isReadable ? missing : []
  }
}
