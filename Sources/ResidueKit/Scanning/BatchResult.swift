import ResidueDetection
import ResidueModel

/// The results of some jobs, and how much was read for them.
struct BatchResult: Codable {
  var results: [FileResult] = []
  /// What follow-up jobs add to the results of their files.
  var additions: [FileResult] = []
  var pictures: [PictureJob] = []
  var files: Int = 0
  var bytes: Int = 0
  /// How many follow-up jobs are done.
  var followUps: Int = 0
  /// The files that were read in full and have no result.
  var unremarkable: Int = 0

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

  /// Takes in the results of follow-up jobs. Ours must be in the order of their files.
  mutating func append(followUps: BatchResult, plan: WorkPlan) {
    for addition in followUps.additions { position(of: addition.file).map { results[$0].append(addition) } }
    // What a store holds takes the place of its ciphertext.
    for opened in followUps.results {
      guard let position = position(of: opened.file) else { continue }
      let gained = opened.files - results[position].files
      results[position] = opened
      // Once it is decrypted, a database has a carver, which reads its log with it.
      guard gained > 0 else { continue }
      let (companions, count) = (plan.attachments(of: opened.file).map(\.file), results.count)
      results.removeAll { companions.contains($0.file) }
      unremarkable -= gained - (count - results.count)
    }
  }

  private func position(of file: FileID) -> Int? {
    let index = results.partitionPoint { $0.file < file }
    return index < results.count && results[index].file == file ? index : nil
  }
}
