import ResidueModel

/// Everything besides its bytes and its name that can change what is found in a value. It is part of the
/// ``CleanValueCache``'s key, so a new flag needs no other care.
package struct SearchMode: Equatable, Codable, Sendable {
  /// Inside a guess or deleted data, where a failure to decode means nothing.
  var isGuess: Bool = false
  /// Inside bytes of unknown structure, where a value's ends are not certain.
  var isFragment: Bool = false
  /// Inside a log, which holds values and no code.
  var isLog: Bool = false
  var isRemnant: Bool = false
  var isInCookie: Bool = false
  /// Whether a line's number would help a reader to find the value.
  var showsLines: Bool = true
  /// False in a second reading of the same bytes, where personal data would be counted twice.
  var isCounted: Bool = true
  /// Inside a store's description of its own tables, whose names are those of personal data and whose values are none.
  var isSchema: Bool = false
  /// For the value in hand, and not what lies within it: whether it is a file, and has been to its carver.
  var isFile: Bool = false
  var isCarved: Bool = false
  /// What holds it says that it is no text, although every byte is printable.
  var isBinary: Bool = false
  /// Inside a dictionary's key. What that holds is remembered from file to file, so even a walk for known values
  /// alone searches it with the rules.
  var isInName: Bool = false
  /// It was decoded from a part of running text.
  var isPassage: Bool = false
  /// Inside a picture, a font or a file that is counted as a whole, where a run of noise is not counted by itself.
  var expectsNoise: Bool = false
}

/// What holds for a value because of what it was found in. It is passed down the walk, never shared.
@dynamicMemberLookup
struct Context {
  var mode: SearchMode
  var name: NameMeaning?
  /// How many encodings lie around it.
  var depth: Int
  var survey: Survey

  init(_ mode: SearchMode = .init(), name: NameMeaning? = nil, depth: Int = 0, survey: Survey = .init()) {
    (self.mode, self.name, self.depth, self.survey) = (mode, name, depth, survey)
  }

  @inline(__always)
  subscript(dynamicMember flag: WritableKeyPath<SearchMode, Bool>) -> Bool {
    get { mode[keyPath: flag] }
    set { mode[keyPath: flag] = newValue }
  }

  /// Whether the columns here are profiled.
  var isJudged: Bool { mode.isCounted && !mode.isSchema }

  var isNamed: Bool { name?.namesASecret == true }

  @inline(__always)
  func with(_ change: (inout Context) -> Void) -> Context {
    var copy = self
    change(&copy)
    return copy
  }

  func named(_ name: NameMeaning?) -> Context { with { $0.name = name } }
}

/// What one search of a whole document found, so that its many small strings need not each be searched for
/// what it does not hold. Only strings that are slices of the document are spared; a decoded one is a copy.
struct Survey {
  private var addresses: Range<UInt> = 0..<0
  private var hasCanary: Bool = true
  private var hasTrigger: Bool = true

  init() {}

  /// The document must stay alive while this is in use.
  init(of document: Bytes, hasCanary: Bool, hasTrigger: Bool) {
    addresses = Self.addresses(of: document)
    self.hasCanary = hasCanary
    self.hasTrigger = hasTrigger
  }

  func mayHaveCanary(in bytes: Bytes) -> Bool { hasCanary || !covers(bytes) }

  func mayHaveTrigger(in bytes: Bytes) -> Bool { hasTrigger || !covers(bytes) }

  private func covers(_ bytes: Bytes) -> Bool {
    let inner = Self.addresses(of: bytes)
    return inner.lowerBound >= addresses.lowerBound && inner.upperBound <= addresses.upperBound
  }

  private static func addresses(of bytes: Bytes) -> Range<UInt> {
    let start = bytes.withBuffer { UInt(bitPattern: $0.baseAddress) }
    return start..<start + UInt(bytes.count)
  }
}
