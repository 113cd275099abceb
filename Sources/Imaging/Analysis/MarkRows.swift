/// A connected patch of ink.
struct Mark {
  var frame: Frame
  let area: Int
  /// Whether many of its rows cross it twice, as with `o` or `n` and not with a pebble.
  let isForked: Bool
  /// The shade of its strongest pixel.
  let shade: Int
  let isOutlined: Bool
}

/// The rows of like marks in one direction.
struct MarkRows {
  /// Those that look like text.
  private(set) var lines: [[Mark]] = []
  /// Those that are short, or crowded by other lines.
  private(set) var doubtfulLines: [[Mark]] = []
  private(set) var hasBars: Bool = false
  private let grey: Bitmap
  private let isSideways: Bool

  init(of marks: [Mark], on grey: Bitmap, isSideways: Bool) {
    (self.grey, self.isSideways) = (grey, isSideways)
    var marks = marks
    if isSideways { for index in marks.indices { marks[index].frame = marks[index].frame.transposed } }
    for row in rows(of: marks.filter { $0.frame.height >= 5 && $0.frame.width <= $0.frame.height * 10 }) {
      hasBars = hasBars || row.count { $0.frame.height > $0.frame.width * 4 && !$0.isForked } >= 16
      // In small print, letters run together and a word is one mark.
      let count = row.reduce(0) { $0 + max($1.frame.width * 3 / 2 / $1.frame.height, 1) }
      let isLong = (row.count >= 4 || count >= 12) && row.count(where: \.isForked) >= 2
      guard isLong || !isSideways && row[0].frame.height >= 9 && row.contains(where: \.isForked),
        case let plain = row.count(where: { $0.isOutlined || standsOnPlainGround($0) }),
        plain >= 2, plain * 10 >= row.count * (isLong ? 2 : 7)
      else { continue }
      if isLong, plain * 10 >= row.count * 7 { lines.append(row) } else { doubtfulLines.append(row) }
    }
  }

  /// Each mark joins the row whose last mark stands just before it.
  private func rows(of marks: [Mark]) -> [[Mark]] {
    var rows: [[Mark]] = []
    var rowEndingAt = [Int?](repeating: nil, count: max(grey.width, grey.height) + 1)
    for mark in marks.sorted(by: { $0.frame.left < $1.frame.left }) {
      let (frame, middle) = (mark.frame, mark.frame.middle.y)
      let near = max(middle - frame.height / 2, 0)...min(middle + frame.height / 2, rowEndingAt.count - 1)
      let row = rowEndingAt[near].lazy.compactMap(\.self).first {
        rows[$0].last?.frame.precedes(frame) == true
      }
      if let row { rows[row].append(mark) } else { rows.append([mark]) }
      rowEndingAt[middle] = row ?? rows.count - 1
    }
    return rows.filter { $0.count >= 2 }
  }

  /// Whether what lies just above and below it is of one shade, far from its own.
  private func standsOnPlainGround(_ mark: Mark) -> Bool {
    let frame = mark.frame
    let margin = frame.height / 8 + 1
    let (width, height) = isSideways ? (grey.height, grey.width) : (grey.width, grey.height)
    var shades: [Int] = []
    for y in [frame.top - 1 - margin, frame.bottom + margin] where (0..<height).contains(y) {
      for x in max(frame.left - margin, 0)..<min(frame.right + margin, width) {
        shades.append(Int(grey.samples[isSideways ? x * grey.width + y : y * grey.width + x]))
      }
    }
    guard !shades.isEmpty else { return false }
    let ground = shades.reduce(0, +) / shades.count
    let contrast = abs(ground - mark.shade)
    // A caption in pure white shows even on a busy photo.
    let calm = mark.shade >= 250 && contrast >= 80 ? 6 : 14
    return contrast >= 40 && shades.reduce(0) { $0 + abs($1 - ground) } * calm <= contrast * shades.count
  }
}

extension Frame {
  var middle: (x: Int, y: Int) { ((left + right) / 2, (top + bottom) / 2) }

  fileprivate var transposed: Frame { Frame(left: top, top: left, right: bottom, bottom: right) }

  /// Whether `next` could be the following letter: near, of like height, and level at the top or the bottom.
  fileprivate func precedes(_ next: Frame) -> Bool {
    let (short, tall) = (min(height, next.height), max(height, next.height))
    let misalignment = min(abs(top - next.top), abs(bottom - next.bottom))
    return tall * 10 <= short * 21 && misalignment * 5 <= tall * 2
      && (-short / 3...tall).contains(next.left - right)
  }
}
