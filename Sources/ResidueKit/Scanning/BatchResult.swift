import ResidueDetection
import ResidueModel

/// The combined results of one or more jobs, with counts of what they read.
struct BatchResult: Codable {
  var results: [FileResult] = []
  /// Partial results from follow-up jobs, to be merged into the results of the same files.
  var additions: [FileResult] = []
  /// The pictures that were set aside for OCR.
  var pictures: [PictureJob] = []
  var files: Int = 0
  var bytes: Int = 0
  /// The number of follow-up jobs that have finished.
  var followUps: Int = 0
  /// The number of files that were read in full and had nothing to report, so have no entry in ``results``.
  var unremarkable: Int = 0

  /// The keys that the key search found, by the file that they decrypt.
  var keys: [FileID: FileKeys] { results.reduce(into: [:]) { $0[$1.file] = $1.keys } }

  mutating func add(_ other: BatchResult) {
    results += other.results
    additions += other.additions
    pictures += other.pictures
    files += other.files
    bytes += other.bytes
    followUps += other.followUps
    unremarkable += other.unremarkable
  }

  /// Merges in the results of follow-up jobs. ``results`` must already be sorted by file.
  mutating func append(followUps: BatchResult, plan: WorkPlan) {
    for addition in followUps.additions { position(of: addition.file).map { results[$0].append(addition) } }
    // The result of scanning a decrypted file replaces the result of scanning its ciphertext.
    for opened in followUps.results {
      guard let position = position(of: opened.file) else { continue }
      let gained = opened.files - results[position].files
      results[position] = opened
      // A decrypted database is read together with its companions, such as its `-wal`, so drop their separate
      // results.
      guard gained > 0 else { continue }
      let companions = plan.attachments(of: opened.file).map(\.file)
      let count = results.count
      results.removeAll { companions.contains($0.file) }
      unremarkable -= gained - (count - results.count)
    }
  }

  private func position(of file: FileID) -> Int? {
    let index = results.partitionPoint { $0.file < file }
    return index < results.count && results[index].file == file ? index : nil
  }
}
