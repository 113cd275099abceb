import ResidueModel

/// An encoding that an app may have put around a value, such as base64, gzip or JSON.
///
/// A wrapping recognises its format and decodes one level of it. For example, ``JSON`` turns the text
/// `{"pin": "4821"}` into one ``Layer`` that holds a map. Wrappings know nothing about rules or matches. To
/// add an encoding, conform to this protocol and list the type in ``builtInWrappings``.
protocol Wrapping: Sendable {
  /// The kinds of input that the walker offers to this wrapping.
  var recognitions: [Recognition] { get }

  /// Whether the wrapping can read ``WrappingInput/source`` in pieces, so that the input may be of any size.
  var streams: Bool { get }

  /// Whether the decoded content is a single value. False for an archive of files.
  var holdsOneValue: Bool { get }

  /// Returns whether input that starts with `head` is certainly in this format. If the wrapping cannot
  /// stream, such input is loaded whole even when it is large.
  func isCertain(of head: Bytes) -> Bool

  /// Decodes the input and calls `visit` with each layer. Returns nil if the input is not in this format.
  func open(_ input: WrappingInput, visit: (Layer) -> Void) -> WrappingOutcome?
}

extension Wrapping {
  var streams: Bool { false }
  var holdsOneValue: Bool { true }

  func isCertain(of head: Bytes) -> Bool { hasSignature(head) }

  func hasSignature(_ head: Bytes) -> Bool {
    recognitions.contains { recognition in
      switch recognition {
      case .signature(let signatures, let reach):
        reach != .onlyInsideData && signatures.contains(where: head.hasPrefix)
      case .header(let test): test(head)
      default: false
      }
    }
  }
}

/// A condition under which a wrapping is tried on a value. The closures run on very many values, so they must
/// be fast and must not allocate.
enum Recognition: Sendable {
  /// Where a signature is looked for: at the start of a value, also inside binary data, also inside media
  /// files, or only inside binary data.
  enum Reach { case start, insideData, insideDataAndMedia, onlyInsideData }

  /// Binary data that starts with one of the given signatures.
  case signature([Bytes], reach: Reach = .start)
  /// Binary data whose first bytes satisfy the closure, which must be as reliable as a signature.
  case header(@Sendable (Bytes) -> Bool)
  /// Any binary data that no signature explains and that is not a picture, audio or video.
  case guess
  /// A whole text whose first non-space character is in `startingWith` and that has any of the traits in
  /// `holding`. An empty argument sets no condition. JSON uses `startingWith`, and CSV `holding: .newline`.
  case document(startingWith: Bytes = "", holding: TextTraits = [])
  /// Text of at least `shortest` bytes that has any of the traits in `holding`. The wrapping receives the
  /// whole text and finds the encoded passages itself.
  case passage(holding: TextTraits = [], shortest: Int = 0)
  /// Passages of text that match a pattern. The wrapping receives one passage at a time.
  case pattern(ValuePattern)
  /// A list or a map that satisfies the closure.
  case tree(@Sendable (Value) -> Bool)
}

/// The data that a wrapping is asked to decode, with the limits that apply.
struct WrappingInput {
  /// The input's bytes, or only the first bytes of a stream. Empty if the input is a list or a map.
  let bytes: Bytes
  /// The list, map or stream that is the input. `.null` if the input is just ``bytes``.
  var value: Value = .null
  /// The enclosing data, if the input starts at a signature in the middle of other data. Such a signature may
  /// be a coincidence.
  var host: Bytes?
  /// Whether the input's key or column has the name of a secret, such as `password`.
  var hasSecretName: Bool = false
  /// The maximum number of bytes that one compressed stream may expand to.
  var limit: Int = Limits.expandedBytes
  /// The needs of the running scan. Nil outside a scan, as in ``Unwrapping``.
  var interest: ScanNeeds?

  /// Whether the file's budget allows more layers. Always false outside a scan.
  var wantsMore: Bool { interest?.budget.isSpent == false }

  /// Whether the input is a stream, of which ``bytes`` holds only the start.
  var isStream: Bool { if case .stream = value { true } else { false } }

  var source: any ByteSource {
    if case .stream(let stream) = value { stream.source } else { MemorySource(bytes) }
  }
}

/// Tells a wrapping what the scan is looking for, so that the wrapping can skip decodings that could find
/// nothing.
struct ScanNeeds {
  let budget: Budget
  /// Whether any canary is short, like a PIN, which makes very short encoded values worth decoding.
  let wantsShortValues: Bool
  /// Whether any canary contains a backslash, which unescaping would destroy.
  let wantsBackslashes: Bool
  /// Returns whether a column with the given name makes its table worth reading cell by cell.
  let wantsColumn: (Bytes) -> Bool
}

/// Describes how much of its input a wrapping has decoded.
struct WrappingOutcome {
  /// The outcome when the layers contain everything in the input.
  static var whole: WrappingOutcome { WrappingOutcome(consumed: .max, isIntact: true) }
  /// The outcome when the layers may lack something, so the undecoded input is searched too.
  static var inPart: WrappingOutcome { WrappingOutcome(consumed: 0, isIntact: false, hasSeenAll: true) }
  /// Like ``inPart``, but the wrapping has skipped some bytes, which may hide other content.
  static var skipping: WrappingOutcome { WrappingOutcome(consumed: 0, isIntact: false) }

  /// The number of input bytes that were read. `.max` means all of them.
  let consumed: Int
  /// Whether the layers contain everything in the ``consumed`` bytes.
  let isIntact: Bool
  /// The number of bytes that were decoded and then thrown away. They still count against the file's budget.
  var discarded: Int = 0
  /// Whether every input byte went into some layer, even if the decoding may be wrong.
  var hasSeenAll: Bool = false

  /// The number of leading input bytes that are accounted for. They are not counted as unread even if they
  /// look random.
  var explained: Int { hasSeenAll ? .max : consumed }

  func covers(_ size: Int) -> Bool { isIntact && consumed >= size }
}
