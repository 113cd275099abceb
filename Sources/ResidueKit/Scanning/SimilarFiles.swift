import ResidueDetection
import ResidueEvidence

/// Orders an app's files so that those whose paths differ only by an id are next to each other.
///
/// One worker then reads them in a row, and the classifier sees them as the rows of one table. For example,
/// `people/1.json` and `people/2.json` may be an address book with a file for each person.
struct SimilarFiles {
  /// The most files classified as one table. The classifier needs no more rows, and since one worker reads
  /// them all, more would keep the other workers waiting.
  private static let longestRun: Int = 64
  /// The extensions of files that may be structured documents. A file with no extension also qualifies.
  private static let documentExtensions: Set<Substring> = [
    "json", "plist", "xml", "archive", "dat", "data", "bin", "cache", "txt", "vcf", "ics", "gz", "msgpack",
    "pb",
  ]

  /// All the files, reordered.
  let units: [FileID]
  /// The indices in ``units`` of the files that are classified together with the file before them.
  let groupedWithPrevious: Set<Int>

  /// Groups `files`. A file for which `isAlone` is true, such as a store with companions, is never grouped.
  init(_ files: [FileID], in evidence: Evidence, isAlone: (FileID) -> Bool) {
    var series: [[FileID]] = []
    var positions: [[String?]: Int] = [:]
    var folder: (index: Int, template: String?) = (-1, nil)
    var slots: [(file: FileID, series: Int?)] = []
    for file in files {
      let own = evidence.folders[file.folder]
      if folder.index != file.folder { folder = (file.folder, Self.template(of: own, in: evidence)) }
      guard let folder = folder.template, case let name = own.files[file.file].name, Self.mayBeDocument(name),
        !isAlone(file)
      else {
        slots.append((file, nil))
        continue
      }
      let key = [own.container.map(String.init), folder, SimilarNames.template(of: name)]
      if let position = positions[key] {
        series[position].append(file)
      } else {
        positions[key] = series.count
        slots.append((file, series.count))
        series.append([file])
      }
    }
    var units: [FileID] = []
    var followers: Set<Int> = []
    for (file, position) in slots {
      let members = position.map { series[$0].sorted() } ?? [file]
      // Split a long series evenly, such as 70 files into 35 and 35. With 64 and 6, the second table would
      // give the classifier too few rows.
      let runs = (members.count + Self.longestRun - 1) / Self.longestRun
      for index in members.indices.dropFirst()
      where index * runs / members.count == (index - 1) * runs / members.count {
        followers.insert(units.count + index)
      }
      units += members
    }
    self.units = units
    self.groupedWithPrevious = followers
  }

  /// Returns the folder's path with each id replaced by `*`. Returns nil for a folder of a bundle or of iOS
  /// itself, where an app stores no records.
  private static func template(of folder: EvidenceFolder, in evidence: Evidence) -> String? {
    guard folder.container != nil || !evidence.description.isOfDevice,
      !evidence.isInBundle(folder.path, of: folder.container)
    else { return nil }
    return SimilarNames.template(of: folder.path)
  }

  private static func mayBeDocument(_ name: String) -> Bool {
    name.utf8.lastIndex(of: UInt8(ascii: ".")).map {
      documentExtensions.contains(name[name.utf8.index(after: $0)...])
    }
      ?? true
  }
}
