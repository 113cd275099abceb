import ResidueModel

/// The flags that, together with a value's bytes and name, determine what is found in the value.
///
/// The whole struct is part of the ``CleanValueCache``'s key, so a new flag needs no change to the cache.
package struct SearchMode: Equatable, Codable, Sendable {
  /// Whether the value comes from a speculative decoding or from deleted data. A failure to decode such a
  /// value is not a gap.
  var isGuess: Bool = false
  /// Whether the value was cut out of bytes of unknown structure, so that its start and end are uncertain.
  var isFragment: Bool = false
  /// Whether the value is in a log. There, the `abc` in `password=abc` is a real value, while in source code
  /// it could be the name of a variable.
  var isLog: Bool = false
  /// Whether the value is in deleted data.
  var isRemnant: Bool = false
  var isInCookie: Bool = false
  /// Whether a line number would help a reader to find the value.
  var showsLines: Bool = true
  /// Whether the value counts towards columns of personal data. False in a second pass over the same bytes,
  /// which would count the value twice.
  var isCounted: Bool = true
  /// Whether the value is in a table that describes a database's schema. Such a table mentions names like
  /// `email`, but holds no personal data.
  var isSchema: Bool = false
  /// Whether the current value is a whole file. False again for the content that is decoded from the file.
  var isFile: Bool = false
  /// Whether a carver has already read the current value. False again for the content that is decoded from
  /// it.
  var isCarved: Bool = false
  /// Whether the enclosing format shows the value to be binary, even though every byte is printable.
  var isBinary: Bool = false
  /// Whether the value is a map's key or was decoded from one. A key without matches is skipped in all later
  /// files, so keys are always searched with the rules, even when this walk needs only known values.
  var isInName: Bool = false
  /// Whether the value was decoded from only a part of a longer text.
  var isPassage: Bool = false
  /// Whether the value is in a picture, a font or a file that is already counted as not read. Random-looking
  /// bytes there are not counted as unread content.
  var expectsNoise: Bool = false
}

/// The state that a value inherits from the data around it. The walker passes a copy down to each nested
/// value.
///
/// The flags of ``mode`` can be used directly, as in `context.isLog`.
@dynamicMemberLookup
struct Context {
  var mode: SearchMode
  /// The meaning of the key or column that holds the value. Nil if the value has no name.
  var name: NameMeaning?
  /// The number of encodings around the value.
  var depth: Int
  var prescan: DocumentPrescan

  init(
    _ mode: SearchMode = .init(), name: NameMeaning? = nil, depth: Int = 0, prescan: DocumentPrescan = .init()
  ) {
    self.mode = mode
    self.name = name
    self.depth = depth
    self.prescan = prescan
  }

  @inline(__always)
  subscript(dynamicMember flag: WritableKeyPath<SearchMode, Bool>) -> Bool {
    get { mode[keyPath: flag] }
    set { mode[keyPath: flag] = newValue }
  }

  /// Whether the value is added to the column profiles and checked against the marks.
  var isProfiled: Bool { mode.isCounted && !mode.isSchema }

  /// Whether the value's key or column has the name of a secret, such as `password`.
  var hasSecretName: Bool { name?.namesASecret == true }

  @inline(__always)
  func with(_ change: (inout Context) -> Void) -> Context {
    var copy = self
    change(&copy)
    return copy
  }

  func named(_ name: NameMeaning?) -> Context { with { $0.name = name } }
}
