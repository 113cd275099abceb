import ResidueModel

extension KeystrokeColumn {
  private static let deepest: Int = 2

  /// Returns the columns of a list that has an item for each keystroke. `[{"key": "4"}, {"key": "8"}]` gives
  /// the column `48`.
  ///
  /// Only strings count, because most records contain one-digit numbers.
  static func all(inItems items: [Value]) -> [KeystrokeColumn] {
    var columns: [KeystrokeColumn] = []
    var positions: [Bytes: Int] = [:]
    func add(_ value: Value, under key: Bytes, of item: Int, depth: Int) {
      switch value {
      case .text(let text) where text.first.map(characterLength) == text.count:
        guard !text[0].isSpace else { return }
        let position = positions[key] ?? columns.count
        if position == columns.count {
          positions[key] = position
          columns.append(KeystrokeColumn(heading: key))
        }
        columns[position].append(text, at: item..<item + 1)
      case .map(let members) where depth < deepest:
        for member in members { add(member.value, under: member.key, of: item, depth: depth + 1) }
      default: break
      }
    }
    for index in items.indices { add(items[index], under: Bytes(), of: index, depth: 0) }
    return columns
  }
}
