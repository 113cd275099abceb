/// One match of a ``Finding``.
public struct Occurrence: Codable, Sendable, Equatable {
  /// The file, relative to its container.
  @Printable public var path: String
  /// Live data, or what is left of deleted data.
  public package(set) var state: DataState
  /// The way from the file to the value, in steps joined by ` › `.
  @Printable public var location: String
  /// The formats that were decoded on the way.
  public package(set) var trail: [String]
  /// More about the value that does not give it away, such as a token's expiry.
  @Printable(nil) public var detail: String?
  /// True if the value was found only because another source has it, as with `--values-from`.
  package var knownValue: Bool?
  /// In a queue of events: the event's name and the keys below it, joined by ` › `.
  @Printable(nil) public var event: String?
  /// In a log: a hash that tells the statement which wrote the line from others.
  public package(set) var statement: String?
  /// In a log: short hashes of that statement's constant words, for a diff.
  package var statementWords: String?
  /// Longer hashes of those words, for `--source`. They could confirm a guess, so they are never written.
  @Transient package var wordHashes: Set<Int>?
  /// When the cookie or token expires, in ISO 8601, if it says so.
  public package(set) var expires: String?
  /// A cookie's flags, such as `Secure` and `HttpOnly`.
  @Printable(nil) public var flags: [String]?
  /// Where on a snapshot the value shows.
  public package(set) var box: Box?
  /// Up to 12 masked lines of the record, for a finding's first occurrences.
  @Printable(nil) public var excerpt: [String]?
  /// The value itself, only when the scan was asked to reveal it.
  public package(set) var value: String?

  /// What ``location`` was printed from.
  @Printable(nil) package var steps: [Step]?

  package init(path: Printable<String>, state: DataState, steps: Printable<[Step]>, trail: [String]) {
    self.state = state
    self.trail = trail
    _path = path
    _location = steps.map { Place($0).printed }
    _steps = Printable(steps)
  }

  /// The key or column that it lies under.
  package var key: String? { steps.map { $0.last { $0.kind == .key }?.text } ?? place.words.last }

  package var place: Place { steps.map(Place.init) ?? Place(printed: location) }
}

/// A rectangle in a picture's pixels, measured from its top left corner.
public struct Box: Codable, Sendable, Hashable {
  /// The left edge.
  public let x: Int
  /// The top edge.
  public let y: Int
  /// The width.
  public let width: Int
  /// The height.
  public let height: Int

  package init(x: Int, y: Int, width: Int, height: Int) {
    self.x = x
    self.y = y
    self.width = width
    self.height = height
  }

  package func union(_ other: Box) -> Box {
    let (left, top) = (min(x, other.x), min(y, other.y))
    return Box(
      x: left, y: top, width: max(x + width, other.x + other.width) - left,
      height: max(y + height, other.y + other.height) - top)
  }
}
