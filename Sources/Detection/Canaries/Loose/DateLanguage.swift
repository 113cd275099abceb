import ResidueModel

/// The month names and date layouts of one language. ``FoldedText`` handles case, accents and separators.
///
/// With the month name `mar` and the layout `D de M de Y`, 21 March 1960 is `21 de mar de 1960`.
struct DateLanguage {
  /// Thailand counts its years from 543 BC.
  private static let buddhistEra: Int = 543
  /// The months that each folded name can mean. `listopada` is November in Polish and October in Croatian.
  private static let monthsByName: [Bytes: Set<Int>] = all.reduce(into: [:]) { months, language in
    for (index, names) in language.months.enumerated() {
      for name in names { months[FoldedText(String(name)).bytes, default: []].insert(index + 1) }
    }
  }

  private let months: [[Substring]]
  private let layouts: [String]

  /// - Parameters:
  ///   - months: The twelve months, separated by whitespace. A slash separates the names of one month.
  ///   - layouts: `D` is the day, `O` the day as an English ordinal, `M` the month, `Y` the year and `B` the
  ///     Buddhist year.
  init(_ months: String, layouts: [String] = ["D M Y"]) {
    self.months = months.split(whereSeparator: \.isWhitespace).map { $0.split(separator: "/") }
    self.layouts = layouts
  }

  /// Returns the months, from 1 to 12, that a folded word names in any language.
  static func months(named word: Bytes) -> [Int] { monthsByName[word]?.sorted() ?? [] }

  func spellings(of date: CalendarDay) -> [String] {
    let ending = (4...20).contains(date.day) ? nil : [1: "st", 2: "nd", 3: "rd"][date.day % 10]
    var spellings: [String] = []
    for month in months[date.month - 1] {
      for day in Set([String(date.day), date.isoParts[2]]) {
        let fields: [Unicode.Scalar: String] = [
          "D": day, "O": day + (ending ?? "th"), "M": String(month), "Y": String(date.year),
          "B": String(date.year + Self.buddhistEra),
        ]
        spellings += layouts.map { $0.unicodeScalars.map { fields[$0] ?? String($0) }.joined() }
      }
    }
    return spellings
  }
}
