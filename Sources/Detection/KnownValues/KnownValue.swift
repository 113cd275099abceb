import ResidueModel

/// A value that the scan knows before it reads a file, and looks for in every file.
///
/// A password that the tester typed and that the app keeps in its Keychain is one known value with two origins.
package struct KnownValue: Sendable {
  /// What a rule found in another source, such as a proxy's capture or the app before its logout.
  package struct Find: Codable, Sendable {
    /// The source's name, as its own scan printed it.
    let source: String
    /// A position in the detector's rules, which one configuration keeps the same for every scan.
    let rule: Int
    let ceiling: Severity?
    /// Whether the rule was only a guess there, which makes each copy of the value one too.
    let isGuess: Bool

    package init(source: String, rule: Int, ceiling: Severity? = nil, isGuess: Bool = false) {
      self.source = source
      self.rule = rule
      self.ceiling = ceiling
      self.isGuess = isGuess
    }

    /// A sure find names a value before a guess does, and then the more specific rule.
    func outranks(_ other: Find) -> Bool { isGuess == other.isGuess ? rule < other.rule : other.isGuess }
  }

  package enum Origin: Sendable {
    case canary(label: String)
    /// `app` is nil if the item may be any app's.
    case keychain(item: String, app: String?)
    case otherSource(Find)
  }

  package let bytes: Bytes
  package var origins: [Origin]

  package init(_ bytes: Bytes, from origins: [Origin]) {
    self.bytes = bytes
    self.origins = origins
  }

  /// The name of the first Keychain item that holds it and may be this app's. With no app, any item may be.
  package func keychainItem(of family: String?) -> String? {
    for case .keychain(let item, let app) in origins where app == nil || family == nil || app == family {
      return item
    }
    return nil
  }

  var findInOtherSource: Find? {
    for case .otherSource(let find) in origins { return find }
    return nil
  }
}
