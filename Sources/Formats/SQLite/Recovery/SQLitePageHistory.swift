import ResidueModel

/// Every version of every page in the three files, and which versions belong together.
struct SQLitePageHistory {
  /// The state of the database that a page image was part of.
  enum Moment {
    case now
    case mainFile
    /// After the transaction that ends at this offset in the log.
    case log(salt: Int, end: Int)
    /// Before the transaction that saved a page at this offset in the journal.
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
  /// The images that the app would no longer read.
  private(set) var oldVersions: [Version] = []
  /// The highest page number that the database is known to have had.
  private(set) var lastPage: Int

  init(_ pager: SQLitePager) {
    self.pager = pager
    let mainPages = (pager.main.size + pager.header.pageSize - 1) / pager.header.pageSize
    lastPage = max(mainPages, pager.pageCount)
    var (salt, end) = (-1, 0)
    for frame in (pager.log?.frames ?? []).reversed() {
      if frame.commitSize > 0 || frame.salt != salt { (salt, end) = (frame.salt, frame.image.offset) }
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
    // Larger numbers are garbage, and would make every page's first byte pass for part of a pointer.
    if image.number < 1 << 24 { lastPage = max(lastPage, image.number) }
    guard image.number > pager.pageCount || image != pager.currentImage(of: image.number) else { return }
    oldVersions.append(Version(image: image, moment: moment, kind: kind))
  }

  /// What a pointer to a page led to at `moment`, as far as the files still show.
  func image(of number: Int, at moment: Moment) -> SQLitePageImage? {
    guard number >= 2, number <= lastPage else { return nil }
    let main = pager.mainImage(of: number)
    switch moment {
    case .now: return pager.currentImage(of: number)
    case .mainFile: return main
    case .log(let salt, let end):
      let images = logged[LogKey(page: number, salt: salt)] ?? []
      if let image = Self.neighbours(of: end, in: images).before { return image }
      // A checkpoint may since have copied a later version into the main file.
      guard let latest = images.first else { return main }
      return (try? pager.read(latest)) == (try? pager.read(main)) ? nil : main
    case .journal(let offset):
      // A reused journal keeps the end of longer, earlier transactions; the nearest copy is the likeliest.
      let (before, after) = Self.neighbours(of: offset, in: journaled[number] ?? [])
      return [before, after].compactMap { $0 }.min { abs($0.offset - offset) < abs($1.offset - offset) }
        ?? main
    }
  }

  /// `images` runs from the end of its file to the start.
  private static func neighbours(
    of offset: Int, in images: [SQLitePageImage]
  ) -> (before: SQLitePageImage?, after: SQLitePageImage?) {
    let low = images.partitionPoint { $0.offset > offset }
    return (images[low...].first, images[..<low].last)
  }
}
