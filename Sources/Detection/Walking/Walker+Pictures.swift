import ResidueModel

/// Sets pictures aside during the walk of a file, and reads them later in a follow-up job.
extension Walker {
  private static let mostBookmarks: Int = 16

  package static var tooManyPictures: FormatError {
    .missingProgram("past the limit on pictures with text: pass --pictures all")
  }

  /// Queues the pictures that the file's own carver has left unread. Call this after the carver has run.
  package func setPicturesAside(readBy entry: CarverDispatch.Entry) {
    guard case let items = ledger.takeRefused(), !items.isEmpty else { return }
    waitingPictures.append(WaitingPicture(items: items, carver: entry.descriptor.id))
  }

  /// Queues the pictures that a carver has left unread in the embedded file `source`, with a bookmark of the
  /// current location.
  func setEmbeddedPicturesAside(
    readBy entry: CarverDispatch.Entry, on source: any ByteSource, _ context: Context
  ) {
    guard case let items = ledger.takeRefused(), !items.isEmpty else { return }
    let here = WalkBookmark(
      identity: locator.identity, label: position.record?.location ?? [], owner: position.record?.owner,
      keyPath: locator.keyPath, decodings: locator.decodings, mode: context.mode)
    if let known = waitingPictures.firstIndex(where: { $0.items == items }) {
      let others = waitingPictures[known].bookmarks
      // The picture is already queued, so only its further location is noted. A fragment does not count as
      // one, because it is usually the same picture, found again by the search of the raw bytes.
      guard (1..<Self.mostBookmarks).contains(others.count), !context.isFragment,
        !others.contains(where: { $0.column == here.column })
      else { return }
      waitingPictures[known].bookmarks.append(here)
    } else if waitingPictures.count < Limits.pictures, let content = try? source.readAll() {
      waitingPictures.append(
        WaitingPicture(
          items: items, content: content.detached, carver: entry.descriptor.id, bookmarks: [here]))
    } else {
      budget.giveUp(Self.tooManyPictures, in: context)
    }
  }

  /// Recognises the text and barcodes in a queued picture, whose bytes are `source`. Returns their matches
  /// once for each location at which the picture is stored.
  package func searchPixels(of picture: WaitingPicture, _ source: any ByteSource) -> [Match] {
    guard let entry = runner.dispatch.entries.first(where: { $0.descriptor.id == picture.carver }) else {
      return []
    }
    var records: [Record] = []
    let sink = RecordSink { if $0.isReadFromPixels { records.append($0) } }
    runner.run(entry, on: source, at: "", among: InMemoryNearbyFiles(), ledger: ledger, into: sink)
    for problem in sink.problems.errors {
      budget.giveUp(problem, in: Context(picture.bookmarks.first?.mode ?? .init()))
    }
    guard !picture.bookmarks.isEmpty else { return records.flatMap(searchFields(of:)) }
    return picture.bookmarks.flatMap { bookmark in
      position.resuming(at: bookmark) {
        records.flatMap { record in
          locator.addingStatements(
            to: position.inside(nested: record) {
              walkFields(of: record, isNested: true, Context(bookmark.mode))
            })
        }
      }
    }
  }
}
