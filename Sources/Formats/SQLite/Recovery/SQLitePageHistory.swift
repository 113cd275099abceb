import ResidueModel

/// An index of every version of every page in the main file, write-ahead log and journal.
///
/// An old cell's overflow pointer refers to a page as it was at the time, which ``image(of:at:)`` looks up.
struct SQLitePageHistory {
  /// The point in the database's history that a page version belongs to.
  enum Moment {
    case now
    case mainFile
    /// The state after the transaction whose last frame is at offset `end` in the write-ahead log.
    case log(salt: Int, end: Int)
    /// The state before the transaction that saved a page at this offset in the journal.
    case journal(offset: Int)
  }

  struct Version {
    let image: SQLitePageImage
    let moment: Moment
    let kind: SQLiteOrigin.Kind

    var origin: SQLiteOrigin { SQLiteOrigin(kind: kind, page: image.number) }
  }

  private struct LogKey: Hashable {
    let page: Int
    let salt: Int
  }

  private let pager: SQLitePager
  private var logged: [LogKey: [SQLitePageImage]] = [:]
  private var journaled: [Int: [SQLitePageImage]] = [:]
  /// The page versions that are not part of the current database.
  private(set) var oldVersions: [Version] = []
  /// The highest page number that the database is known to have had.
  private(set) var lastPage: Int

  init(_ pager: SQLitePager) {
    self.pager = pager
    let mainPages = (pager.main.size + pager.header.pageSize - 1) / pager.header.pageSize
    lastPage = max(mainPages, pager.pageCount)
    var salt = -1
    var end = 0
    for frame in (pager.log?.frames ?? []).reversed() {
      if frame.commitSize > 0 || frame.salt != salt {
        salt = frame.salt
        end = frame.image.offset
      }
      logged[LogKey(page: frame.image.number, salt: salt), default: []].append(frame.image)
      add(frame.image, .log(salt: salt, end: end), .log)
    }
    for image in (pager.journal?.images ?? []).reversed() {
      journaled[image.number, default: []].append(image)
      add(image, .journal(offset: image.offset), .journal)
    }
    let replaced = pager.replacements.keys.filter { $0 <= min(mainPages, pager.pageCount) }.sorted()
    for number in replaced + stride(from: pager.pageCount + 1, through: mainPages, by: 1) {
      add(pager.mainImage(of: number), .mainFile, .replacedPage)
    }
  }

  private mutating func add(_ image: SQLitePageImage, _ moment: Moment, _ kind: SQLiteOrigin.Kind) {
    // A page number of 2^24 or more is garbage. If it raised `lastPage`, ordinary data at the start of a page
    // would pass for a pointer to an overflow page.
    if image.number < 1 << 24 { lastPage = max(lastPage, image.number) }
    guard image.number > pager.pageCount || image != pager.currentImage(of: image.number) else { return }
    oldVersions.append(Version(image: image, moment: moment, kind: kind))
  }

  /// Returns the version of a page that was current at `moment`, or nil if the files no longer have it.
  func image(of number: Int, at moment: Moment) -> SQLitePageImage? {
    guard number >= 2, number <= lastPage else { return nil }
    let main = pager.mainImage(of: number)
    switch moment {
    case .now: return pager.currentImage(of: number)
    case .mainFile: return main
    case .log(let salt, let end):
      let images = logged[LogKey(page: number, salt: salt)] ?? []
      if let image = Self.neighbours(of: end, in: images).before { return image }
      // Falls back to the main file, unless a checkpoint has copied a later version of the page there.
      guard let latest = images.first else { return main }
      return (try? pager.read(latest)) == (try? pager.read(main)) ? nil : main
    case .journal(let offset):
      // A reused journal may also hold copies of the page from earlier, longer transactions. The copy nearest
      // to `offset` is the most likely to be from the same transaction.
      let (before, after) = Self.neighbours(of: offset, in: journaled[number] ?? [])
      return [before, after].compactMap { $0 }.min { abs($0.offset - offset) < abs($1.offset - offset) }
        ?? main
    }
  }

  /// Returns the page versions on either side of `offset`. `images` must be sorted by descending offset.
  private static func neighbours(
    of offset: Int, in images: [SQLitePageImage]
  ) -> (before: SQLitePageImage?, after: SQLitePageImage?) {
    let low = images.partitionPoint { $0.offset > offset }
    return (images[low...].first, images[..<low].last)
  }
}
