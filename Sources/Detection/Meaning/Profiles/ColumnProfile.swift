import ResidueModel

/// Statistics and samples for the values of one ``ValueForm`` in one column.
///
/// A *sample* is a value with its location, for a finding to show. Building that location is expensive and
/// most columns are harmless, so a column is scored as its first values arrive, and keeps samples only while
/// ``isCandidate`` is true.
final class ColumnProfile {
  /// The counts and samples for either the live rows, the deleted rows, or the rows that a fresh install has.
  struct Rows {
    var samples: [LocatedValue] = []
    /// For each sample, the index of the file that it came from, when similar files are profiled as one
    /// table.
    var files: [Int] = []
    var count: Int = 0
    var distinct: Int = 0
    /// Values beyond the samples. They are kept only to be masked, since the app may use one in a file name
    /// or a key.
    var names: [Bytes] = []
    /// The hash of each distinct value. Only `residue logout` collects them.
    var hashes: [Int] = []
  }

  static let mostSamples: Int = 5
  /// The number of distinct values at which a column is last scored. If it still looks harmless, it is
  /// dismissed.
  static let lastScoring: Int = 256
  private static let mostTextStarts: Int = 8
  /// The classifier's tokens are numbered. 0 to 63 are ``ValueTraits``, numbers from `firstForm` give the
  /// ``ValueForm``, and those from `firstVariety` say whether the column has one, a few or many distinct
  /// values.
  private static let firstForm: Int = 64
  private static let firstVariety: Int = 80

  let name: NameCache.Entry
  let form: ValueForm
  /// A number that is added to a value's hash to make the hash specific to this column.
  let salt: Int
  var live: Rows = .init()
  var deleted: Rows = .init()
  /// The rows whose value is also in a fresh install. See ``Detector/freshHashes``.
  var seeded: Rows = .init()
  /// Whether the column may turn out to be personal data, and so keeps samples.
  var isCandidate: Bool = false
  /// Whether the column was found harmless for good, so that its remaining values are not profiled.
  var isDismissed: Bool = false
  /// The number of columns that the table had when this column was last scored.
  var widthWhenScored: Int = 0
  /// Whether at least a third of the values passed to ``study(_:traits:)`` are sentences. Apps do not use
  /// sentences as file names or keys, so such a column needs no ``Rows/names``.
  private(set) var hasSentences: Bool = false
  private var traits: [ValueTraits] = []
  /// The beginnings of a few of the column's texts, whose words become features.
  private var textStarts: [Bytes] = []

  init(named name: NameCache.Entry, form: ValueForm, salt: Int) {
    self.name = name
    self.form = form
    self.salt = salt
  }

  var distinct: Int { live.distinct + deleted.distinct + seeded.distinct }

  var isDueForScoring: Bool {
    distinct == 1 || distinct == 4 || distinct == 32 || distinct == Self.lastScoring
  }

  /// Whether to record the traits of the latest distinct value. This is true for the first 16, and then for
  /// every 16th up to ``lastScoring``.
  var isDueForStudy: Bool { distinct <= 16 || distinct <= Self.lastScoring && distinct % 16 == 0 }

  /// Whether the column certainly holds coordinates, as under the name `lat`, rather than numbers that only
  /// look like them.
  var isNamedPoint: Bool {
    form == .point && traits.contains { $0.bits >> ValueTrait.guessedPoint.rawValue & 1 == 0 }
  }

  func study(_ value: Value, traits valueTraits: ValueTraits) {
    traits.append(valueTraits)
    hasSentences = traits.count(where: \.isSentence) * 3 >= traits.count
    // Later texts overwrite the second half of `textStarts`. The first rows may have shipped with the app,
    // and the classifier should see the user's rows too.
    guard form == .text || form == .link || form == .contact,
      let text = value.bytes?.slice(upTo: 160).detached
    else { return }
    if textStarts.count < Self.mostTextStarts {
      textStarts.append(text)
    } else {
      textStarts[Self.mostTextStarts / 2 + traits.count % (Self.mostTextStarts / 2)] = text
    }
  }

  var features: [Feature] {
    let variety = distinct == 1 ? 0 : distinct < 5 ? 1 : 2
    var tokens = [Self.firstForm + form.rawValue, Self.firstVariety + variety].map {
      Phrase.Token(.usualTrait, $0)
    }
    var rest = traits.reduce(0) { $0 | $1.bits }
    while rest != 0 {
      let bit = rest.trailingZeroBitCount
      let isUsual = traits.count { $0.bits >> bit & 1 == 1 } * 2 >= traits.count
      tokens.append(Phrase.Token(isUsual ? .usualTrait : .rareTrait, bit, weight: isUsual ? 32 : 16))
      rest &= rest - 1
    }
    return [
      Feature(.name, name.phrase), Feature(.traits, Phrase(tokens)),
      Feature(.words, Phrase(texts: textStarts)),
    ]
  }

  /// Runs the classifier on this column. `tableSums` is ``TableProfile/sums`` of the column's table.
  func scores(in tableSums: Network.Sums) -> Scores {
    Network.trained.scores(for: Network.trained.sums(of: features, addedTo: tableSums))
  }
}

extension Bytes {
  /// The hash by which `residue logout` compares values between its scans. It is the same in every process.
  package var valueHash: Int { Int(truncatingIfNeeded: quickHash()) }
}
