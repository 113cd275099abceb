/// Records the content of one file that was searched only as raw bytes, such as videos and skipped pictures,
/// and limits how many of the file's pictures are read. The carvers of the file and of its embedded files
/// share one ledger.
package final class UnreadContentLedger {
  /// Identifies a picture, recording or blob by its content, so that it is counted once even if the scan
  /// decodes it more than once.
  package struct Item: Hashable, Codable, Sendable {
    package let size: Int
    private let checksum: Int

    /// `sample` must be enough of the content to distinguish it from other items of the same size.
    package init(size: Int, sample: Bytes, page: Int = 0) {
      self.size = size
      checksum = sample.reduce(page) { $0 &* 31 &+ Int($1) }
    }

    /// Identifies a file, or one of its pages, by 512 bytes from its middle. Each page counts for an equal
    /// share of the file's size.
    package init(_ source: any ByteSource, page: Int = 0, of pages: Int = 1) {
      let sample = try? source.read(at: max(source.size / 2 - 256, 0), upTo: 512)
      self.init(size: source.size / pages, sample: sample ?? Bytes(), page: page)
    }
  }

  /// Whether the file is in an app's bundle. Pictures and documents there are the app's artwork and manuals,
  /// so they are not read as a user's would be.
  package let isInBundle: Bool
  /// Notes for the report, such as a warning that a helper program is missing.
  package private(set) var notes: Set<Note> = []
  /// Whether the whole file is ciphertext in a known format.
  package var isEncrypted: Bool = false { didSet { changes += 1 } }
  /// A counter that grows whenever an item is recorded, a picture is admitted or ``isEncrypted`` is set. The
  /// walker does not cache a value as clean if walking it changed this counter.
  package private(set) var changes: Int = 0
  /// Called just before a picture is read.
  package var didAdmit: () -> Void = {}

  private let picturesAllowed: Int
  private var pictures: [Item: Bool] = [:]
  private var refused: [Item] = []
  private var items: [Item: NotRead.Kind] = [:]

  package init(isInBundle: Bool = false, picturesAllowed: Int = Limits.pictures) {
    self.isInBundle = isInBundle
    self.picturesAllowed = picturesAllowed
  }

  /// Returns the totals, by kind, of the unread items that pass `isCounted`. The totals' `app` is not yet
  /// set.
  package func notRead(where isCounted: (Item) -> Bool) -> [NotRead] {
    NotRead.totals(of: items.filter { isCounted($0.key) }.map { NotRead(kind: $1, bytes: $0.size) })
  }

  /// Returns the pictures that ``admits(picture:)`` has refused since the last call.
  package func takeRefused() -> [Item] {
    defer { refused = [] }
    return refused
  }

  package func recordUnread(_ item: Item, as kind: NotRead.Kind) {
    changes += 1
    items[item] = kind
  }

  /// Adds a sentence to the report's notes.
  package func note(_ note: Note) { notes.insert(note) }

  /// Returns whether this picture may be read, given the limit on the number of pictures. A refused picture
  /// is recorded as unread.
  package func admits(picture: Item) -> Bool {
    let isAdmitted = pictures[picture] ?? (pictures.count < picturesAllowed)
    pictures[picture] = isAdmitted
    changes += 1
    if isAdmitted {
      didAdmit()
    } else {
      recordUnread(picture, as: .picture)
      refused.append(picture)
    }
    return isAdmitted
  }
}
