/// What one file holds that was searched only as bytes. The carvers of the file and of all within it share one.
package final class ReadingLedger {
  /// One picture or recording, wherever it lies. Several readings of the same bytes come to it again.
  package struct Item: Hashable, Codable, Sendable {
    package let size: Int
    private let checksum: Int

    /// `sample` is enough of the content to tell it from others of its size.
    package init(size: Int, sample: Bytes, page: Int = 0) {
      self.size = size
      checksum = sample.reduce(page) { $0 &* 31 &+ Int($1) }
    }

    /// A page gets its share of the size.
    package init(_ source: any ByteSource, page: Int = 0, of pages: Int = 1) {
      let sample = try? source.read(at: max(source.size / 2 - 256, 0), upTo: 512)
      self.init(size: source.size / pages, sample: sample ?? Bytes(), page: page)
    }
  }

  /// An app's own artwork and manuals are not read as a user's pictures and documents are.
  package let isInBundle: Bool
  /// What a reader should be told, such as that a program is missing.
  package private(set) var notes: Set<Note> = []
  /// Set when the file as a whole is a known kind of ciphertext.
  package var isEncrypted: Bool = false { didSet { changes += 1 } }
  /// How often anything was entered.
  package private(set) var changes: Int = 0
  package var didAdmit: () -> Void = {}

  private let picturesAllowed: Int
  private var pictures: [Item: Bool] = [:]
  private var refused: [Item] = []
  private var items: [Item: NotRead.Kind] = [:]

  package init(isInBundle: Bool = false, picturesAllowed: Int = Limits.pictures) {
    self.isInBundle = isInBundle
    self.picturesAllowed = picturesAllowed
  }

  /// For each kind, in no app yet.
  package func notRead(where isCounted: (Item) -> Bool) -> [NotRead] {
    NotRead.totals(of: items.filter { isCounted($0.key) }.map { NotRead(kind: $1, bytes: $0.size) })
  }

  /// The pictures that have asked in vain to be read, since the last call.
  package func takeRefused() -> [Item] {
    defer { refused = [] }
    return refused
  }

  package func leave(_ item: Item, as kind: NotRead.Kind) {
    changes += 1
    items[item] = kind
  }

  /// Adds a sentence to the report's notes.
  package func note(_ note: Note) { notes.insert(note) }

  /// Whether it is this picture's turn to be read. If not, it is counted.
  package func admits(picture: Item) -> Bool {
    let isAdmitted = pictures[picture] ?? (pictures.count < picturesAllowed)
    pictures[picture] = isAdmitted
    changes += 1
    if isAdmitted {
      didAdmit()
    } else {
      leave(picture, as: .picture)
      refused.append(picture)
    }
    return isAdmitted
  }
}
