import ResidueModel

/// A value that is known before the scan starts and is searched for in every file: a canary, a Keychain
/// secret, or a value from reference evidence.
///
/// A token that is both in the Keychain and in a proxy's capture is one known value with two origins.
package struct KnownValue: Sendable {
  /// How a rule matched the value in reference evidence, such as a proxy's capture or the app before its
  /// logout.
  package struct ReferenceMatch: Codable, Sendable {
    /// The name of the capture or other reference evidence, as printed when that evidence was scanned.
    let evidenceName: String
    /// The rule's index in ``Detector/rules``, which is the same in all scans with the same configuration.
    let rule: Int
    /// The highest severity that the match was allowed, or nil if it was not lowered.
    let ceiling: Severity?
    /// Whether the match was only a guess, in which case every copy of the value is a guess too.
    let isGuess: Bool

    package init(evidenceName: String, rule: Int, ceiling: Severity? = nil, isGuess: Bool = false) {
      self.evidenceName = evidenceName
      self.rule = rule
      self.ceiling = ceiling
      self.isGuess = isGuess
    }

    /// Returns whether this match describes the value better than `other`. A certain match beats a guess, and
    /// otherwise the earlier rule wins, which is the more specific one.
    func outranks(_ other: ReferenceMatch) -> Bool {
      isGuess == other.isGuess ? rule < other.rule : other.isGuess
    }
  }

  package enum Origin: Sendable {
    case canary(label: String)
    /// The secret of a Keychain item. `app` is nil if the item could belong to any app.
    case keychain(item: String, app: String?)
    case referenceEvidence(ReferenceMatch)
  }

  package let bytes: Bytes
  package var origins: [Origin]

  package init(_ bytes: Bytes, from origins: [Origin]) {
    self.bytes = bytes
    self.origins = origins
  }

  /// Returns the name of the first Keychain item that holds this value and may belong to the app `family`. If
  /// `family` is nil, any item counts.
  package func keychainItem(of family: String?) -> String? {
    for case .keychain(let item, let app) in origins where app == nil || family == nil || app == family {
      return item
    }
    return nil
  }

  var referenceMatch: ReferenceMatch? {
    for case .referenceEvidence(let find) in origins { return find }
    return nil
  }
}
