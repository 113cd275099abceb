import ResidueModel

/// The values of one column that fit one subject: how many there are, and a few of them with their places.
final class ColumnProfile {
  /// The live rows, the deleted ones, or those that came with the app.
  struct Rows {
    var samples: [Sighting] = []
    var count: Int = 0
    var distinct: Int = 0
    /// Values beyond the samples that an app might make a name of.
    var names: [Bytes] = []
    /// The hash of each different value. It is filled only in a logout's scans.
    var hashes: [Int] = []
  }

  static let mostSamples: Int = 5
  /// So many values are read for how they are written.
  private static let mostStudied: Int = 64

  let subject: Subject
  /// Those of its name.
  let senses: Senses
  /// Added to a value's hash, this gives a hash that stands for that value in this column only.
  let salt: Int
  var live: Rows = .init()
  var remnants: Rows = .init()
  /// The rows whose value a fresh install has too. See ``Detector/freshHashes``.
  var seeded: Rows = .init()
  /// How many of the studied values have a pronoun, and how many are written as sentences are.
  private(set) var (personal, punctuated): (Int, Int) = (0, 0)
  private var studied: Int = 0
  private var isAllWords: Bool = true

  init(_ subject: Subject, senses: Senses, salt: Int) {
    self.subject = subject
    self.senses = senses
    self.salt = salt
  }

  var distinct: Int { live.distinct + remnants.distinct + seeded.distinct }

  /// Single words, or with no name to go by, anything short of sentences.
  var hasOnlyWords: Bool { isAllWords || subject == .prose && !hasSentences }
  var isConversational: Bool { personal > 0 && personal * 5 >= studied }
  var hasSentences: Bool { isConversational || punctuated > 0 && punctuated * 2 >= studied }

  func study(_ value: Bytes) {
    guard studied < Self.mostStudied, subject == .body || subject == .prose else { return }
    let start = value.slice(upTo: 200)
    studied += 1
    isAllWords = isAllWords && start.allSatisfy(\.isLetter)
    if Language.hasPronoun(start) { personal += 1 }
    if value.last.map({ ".?!".utf8.contains($0) || $0 >= 0x80 }) == true { punctuated += 1 }
  }
}

extension Bytes {
  /// What the scans of a logout know a value by. It is the same in every process.
  package var valueHash: Int { Int(truncatingIfNeeded: quickHash()) }
}
