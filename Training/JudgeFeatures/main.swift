// Prints the features that the column classifier computes for made-up files, so that training uses the same
// features as a scan. `scripts/judge_training/features.py` runs this program.
//
// Each input line describes one file in JSON. A database is `{"path": …, "store": …, "rows": […]}`, where
// "store" is a table's name or a URL. Any other file has "document" in place of "rows".
//
// Each output line starts with a letter that says what follows:
//
//   K  the kinds of personal data that the classifier learns, then the sensitive kinds among them
//   V  a form of value, then the kinds of personal data that can have that form
//   P  a new phrase, as the key and weight of each token; phrases are numbered from 0 in this order
//   F  nothing; the line marks the start of the next file
//   T  a table's features, each as its role and the number of its phrase
//   C  a column of the last table: its form, its path, its score with the current weights, and its features
import ResidueDetection
import ResidueEssentials
import ResidueFormats
import ResidueModel

func records(in file: Value) -> [Record] {
  let identity = file["store"]?.string.map { [$0] } ?? []
  let rows = file["rows"]?.items?.map { row in (row.members ?? []).map { Field($0.key.string, $0.value) } }
  return (rows ?? [[Field("", file["document"] ?? .null, role: .part)]]).map {
    Record(identity: identity, fields: $0, encodings: [])
  }
}

func names(of kinds: [PersonalKind]) -> String { kinds.map(\.rule.text).joined(separator: " ") }

/// The number of each phrase that has been printed.
var numbers: [[Phrase.Token]: Int] = [:]

/// Returns the features as pairs of a role and a phrase number, after printing a `P` line for each new
/// phrase.
@MainActor func describe(_ features: [Feature]) -> String {
  features.map { feature in
    let tokens = feature.phrase.tokens
    let number = numbers[tokens] ?? numbers.count
    if numbers.updateValue(number, forKey: tokens) == nil {
      print("P\t" + tokens.map { "\($0.key) \($0.weight)" }.joined(separator: " "))
    }
    return "\(feature.role.rawValue) \(number)"
  }.joined(separator: " ")
}

print("K\t\(names(of: PersonalKind.learned))\t\(names(of: PersonalKind.learned.filter(\.isSensitive)))")
for form in ValueForm.allCases { print("V\t\(form)\t\(names(of: PersonalKind.stored(as: form)))") }
let walker = Walker(Detector())
while let line = readLine() {
  let file = JSONDocument.parse(Bytes(utf8: line)).value
  print("F")
  for table in TrainingView.tables(in: records(in: file), at: file["path"]?.string ?? "", by: walker) {
    print("T\t" + describe(table.features))
    for column in table.columns {
      let path = column.path.joined(separator: "\u{1F}").filter { !$0.isNewline && $0 != "\t" }
      print("C\t\(column.form)\t\(path)\t\(column.sensitiveScore)\t" + describe(column.features))
    }
  }
}
