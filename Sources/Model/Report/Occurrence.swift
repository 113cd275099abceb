/// One match of a ``Finding``, with its exact file and location.
public struct Occurrence: Codable, Sendable, Equatable {
  /// The file's path, relative to its container.
  @Printable public var path: String
  /// Whether the value is live or deleted.
  public package(set) var state: DataState
  /// The value's position in the file, as steps joined by ` › `, such as `batch[0] › token`.
  @Printable public var location: String
  /// The encodings that were decoded to reach the value, outermost first, such as `["sqlite", "json"]`.
  public package(set) var trail: [String]
  /// Additional information that does not reveal the value, such as a token's expiry.
  @Printable(nil) public var detail: String?
  /// True if the value was found only because the scan knew it from other evidence, such as a capture given
  /// with `--values-from`.
  package var knownValue: Bool?
  /// True if an accepted entry covers this occurrence, but the finding is not accepted because another
  /// occurrence is not covered.
  package var accepted: Bool?
  /// For a value in an SDK's event queue, the event's name and the keys below it, joined by ` › `.
  @Printable(nil) public var event: String?
  /// For a value in a log, a hash that identifies the log statement that wrote the line.
  public package(set) var statement: String?
  /// For a value in a log, short hashes of the words that the log statement always prints. A diff compares
  /// them to recognise the statement in another build.
  package var statementWords: String?
  /// Longer hashes of the same words, which `--source` uses to find the statement in the app's code. They are
  /// never written to a report, because they could confirm a guessed word.
  @Transient package var wordHashes: Set<Int>?
  /// The expiry of the cookie or token in ISO 8601, if it has one.
  public package(set) var expires: String?
  /// A cookie's flags, such as `Secure` and `HttpOnly`.
  @Printable(nil) public var flags: [String]?
  /// The value's position in the picture, if it was found in a snapshot.
  public package(set) var box: Box?
  /// The matched value. Nil unless the scan was asked to reveal values. Setting it to nil also redacts the
  /// excerpt.
  public package(set) var value: String? {
    didSet { if value == nil { redactExcerpt() } }
  }

  /// The excerpt that the terminal, HTML and JSON show, under the JSON key `excerpt`. It reveals the value if
  /// ``value`` is set.
  @Printable(nil) package var shownExcerpt: [String]?
  /// The excerpt that shows the value's length and its first and last characters. Nil without `--partial`.
  @Printable(nil) private var partialExcerpt: [String]?
  /// The fully masked excerpt. Nil if ``shownExcerpt`` is already fully masked.
  @Printable(nil) private var maskedExcerpt: [String]?

  /// The steps that ``location`` was printed from. Nil in a report that does not record them.
  @Printable(nil) package var steps: [LocationStep]?

  private enum CodingKeys: String, CodingKey {
    case path, state, location, trail, detail, knownValue, accepted, event, statement, statementWords,
      wordHashes
    case expires, flags, box, value, partialExcerpt, maskedExcerpt, steps
    case shownExcerpt = "excerpt"
  }

  package init(path: Printable<String>, state: DataState, steps: Printable<[LocationStep]>, trail: [String]) {
    self.state = state
    self.trail = trail
    _path = path
    _location = steps.map { Location($0).printed }
    _steps = Printable(steps)
  }

  /// Up to 12 lines of the record around the value. Only a finding's first occurrences have an excerpt. It
  /// never shows a whole value, even if the scan was asked to reveal values.
  public var excerpt: [String]? { partialExcerpt ?? maskedExcerpt ?? shownExcerpt }

  /// Stores the excerpt at each level of masking that is given, so that a stored report can later be printed
  /// with more masking.
  package mutating func setExcerpt(
    masked: Printable<[String]>?, partial: Printable<[String]>? = nil, revealed: Printable<[String]>? = nil
  ) {
    _shownExcerpt = Printable(revealed ?? partial ?? masked)
    _partialExcerpt = Printable(partial)
    _maskedExcerpt = Printable(revealed == nil && partial == nil ? nil : masked)
  }

  /// Removes the excerpt that `--partial` produced, which shows the value's first and last characters.
  package mutating func removePartialExcerpt() {
    _partialExcerpt = Printable(nil)
    if value == nil { redactExcerpt() }
  }

  private mutating func redactExcerpt() {
    guard maskedExcerpt != nil else { return }
    _shownExcerpt = partialExcerpt == nil ? _maskedExcerpt : _partialExcerpt
    if partialExcerpt == nil { _maskedExcerpt = Printable(nil) }
  }

  /// The key or column that the value is stored under.
  package var key: String? {
    steps.map { $0.last { $0.kind == .key }?.text } ?? structuredLocation.words.last
  }

  /// The event's name: ``event`` without the keys that follow it.
  package var eventName: String? { event.flatMap { Location(printed: $0).words.first } }

  /// The event's name without the type that some SDKs put first: `Order Viewed` for Segment's
  /// `track Order Viewed`.
  package var eventNameWithoutType: String? {
    guard SDK.owning(path)?.queue?.eventKeys.count ?? 0 > 1,
      let words = eventName?.split(separator: " ", maxSplits: 1),
      words.count == 2, !words[0].contains(where: \.isUppercase)
    else { return eventName }
    return String(words[1])
  }

  package var structuredLocation: Location { steps.map(Location.init) ?? Location(printed: location) }
}

/// A rectangle in a picture's pixels, measured from its top left corner.
public struct Box: Codable, Sendable, Hashable {
  /// The distance from the picture's left edge, in pixels.
  public let x: Int
  /// The distance from the picture's top edge, in pixels.
  public let y: Int
  /// The width in pixels.
  public let width: Int
  /// The height in pixels.
  public let height: Int

  package init(x: Int, y: Int, width: Int, height: Int) {
    self.x = x
    self.y = y
    self.width = width
    self.height = height
  }

  package func union(_ other: Box) -> Box {
    let left = min(x, other.x)
    let top = min(y, other.y)
    return Box(
      x: left, y: top, width: max(x + width, other.x + other.width) - left,
      height: max(y + height, other.y + other.height) - top)
  }
}
