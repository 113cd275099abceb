import ResidueModel

/// Where a walk stood, so that a later job can go on from there.
struct Bookmark: Codable, Sendable {
  let identity: [String]
  let label: [Step]
  let owner: String?
  let keyPath: [Step]
  let decodings: [Decoding]
  let mode: SearchMode

  /// Equal for the rows of one column.
  var column: String {
    PlaceTemplate.of((identity + keyPath.map(\.text)).joined(separator: "\0")) + "\(mode.isRemnant)"
  }
}

/// A picture, or a PDF's scanned pages. Which are read is decided once all files are known, so that the choice does not
/// depend on the workers.
package struct WaitingPicture: Codable, Sendable {
  /// The picture, or each page.
  package let items: [ReadingLedger.Item]
  /// Nil where it is the file itself.
  package var content: Bytes?
  let carver: String
  /// Where in the file it lies; none where it is the file itself.
  var bookmarks: [Bookmark] = []
}

/// Sets pictures aside during a file's walk, and reads them in a job of their own.
extension Walker {
  private static let mostBookmarks: Int = 16

  package static var tooManyPictures: FormatError {
    .missingProgram("past the limit on pictures with text: pass --pictures all")
  }

  /// After the file's own carver has run.
  package func setPicturesAside(readBy entry: CarverDispatch.Entry) {
    guard case let items = ledger.takeRefused(), !items.isEmpty else { return }
    waitingPictures.append(WaitingPicture(items: items, carver: entry.descriptor.id))
  }

  /// After a carver has run on `source`, which lies inside the file.
  func setPicturesAside(readBy entry: CarverDispatch.Entry, on source: any ByteSource, _ context: Context) {
    guard case let items = ledger.takeRefused(), !items.isEmpty else { return }
    let here = Bookmark(
      identity: locator.identity, label: position.record?.place ?? [], owner: position.record?.owner,
      keyPath: locator.keyPath, decodings: locator.decodings, mode: context.mode)
    if let known = waitingPictures.firstIndex(where: { $0.items == items }) {
      let others = waitingPictures[known].bookmarks
      // A search of the bytes around it comes to the same picture once more.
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

  /// What the pixels of `source` show, at each place where the picture lies.
  package func matches(in picture: WaitingPicture, _ source: any ByteSource) -> [Match] {
    guard let entry = runner.dispatch.entries.first(where: { $0.descriptor.id == picture.carver }) else {
      return []
    }
    var records: [Record] = []
    let sink = RecordSink { if $0.isReadFromPixels { records.append($0) } }
    runner.run(entry, on: source, at: "", among: MemoryNeighbourhood(), ledger: ledger, into: sink)
    for problem in sink.problems.errors {
      budget.giveUp(problem, in: Context(picture.bookmarks.first?.mode ?? .init()))
    }
    guard !picture.bookmarks.isEmpty else { return records.flatMap(matches(in:)) }
    return picture.bookmarks.flatMap { bookmark in
      position.resuming(at: bookmark) {
        records.flatMap { record in
          locator.namingStatements(
            of: position.inside(nested: record) {
              walk(fieldsOf: record, isNested: true, Context(bookmark.mode))
            })
        }
      }
    }
  }
}
