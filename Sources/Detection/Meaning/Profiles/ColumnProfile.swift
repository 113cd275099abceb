import ResidueModel

/// The values of one column that fit one subject: how many there are, and a few of them with their places.
final class ColumnProfile {
  /// The live rows, or the deleted ones.
  struct Rows {
    var samples: [Match] = []
    var count: Int = 0
    var distinct: Int = 0
    /// Values beyond the samples that an app might make a name of.
    var names: [Bytes] = []
  }

  static let mostSamples: Int = 5
  /// So many values are read for how they are written.
  private static let mostStudied: Int = 64

  let subject: Subject
  /// Those of its name.
  let senses: Senses
  var live: Rows = .init()
  var remnants: Rows = .init()
  /// How many of the studied values have a pronoun, and how many are written as sentences are.
  private(set) var (personal, punctuated): (Int, Int) = (0, 0)
  private var studied: Int = 0
  private var isAllWords: Bool = true

  init(_ subject: Subject, senses: Senses) { (self.subject, self.senses) = (subject, senses) }

  var distinct: Int { live.distinct + remnants.distinct }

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
