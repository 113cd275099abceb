// Prints the features that a scan computes for made-up files. `scripts/judge_training/features.py` runs it.
//
// Each line of the input is one file, as JSON: {"path": …, "store": a table's name or a URL, "rows": […]} for a
// database, or the same with "document" in place of "rows". Each line of the output starts with a letter:
//
//   K  the learned kinds, and those of them that fail a scan
//   V  a form of value, and the kinds that it can be
//   P  the next phrase, as the key and weight of each token
//   F  the start of the next file
//   T  a table, as the role and the phrase's number of each feature
//   C  a column of that table: its form, its path, its present score and its features
import ResidueDetection
import ResidueEssentials
import ResidueFormats
import ResidueModel

func records(in file: Value) -> [Record] {
  let identity = file["store"]?.string.map { [$0] } ?? []
  let rows = file["rows"]?.items?.map { row in (row.members ?? []).map { Field($0.key.string, $0.value) } }
  return (rows ?? [[Field("", file["document"] ?? .null, role: .part)]]).map {
    Record(identity: identity, fields: $0, trail: [])
  }
}

func names(of kinds: [PersonalKind]) -> String { kinds.map(\.rule.text).joined(separator: " ") }

var numbers: [[Phrase.Token]: Int] = [:]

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
