/// The horizontal or vertical rows that glyphs of similar height form, divided into likely and doubtful lines
/// of text.
struct GlyphRows {
  /// The rows that are long, have letter-like glyphs, and are mostly on a plain background.
  private(set) var lines: [[Glyph]] = []
  /// The rows that may be text, but are short or have a busy background, such as other lines close by.
  private(set) var doubtfulLines: [[Glyph]] = []
  /// Whether any row has 16 or more thin bars, as a linear barcode does.
  private(set) var hasBars: Bool = false
  private let grey: Bitmap
  private let isSideways: Bool

  init(of glyphs: [Glyph], on grey: Bitmap, isSideways: Bool) {
    self.grey = grey
    self.isSideways = isSideways
    var glyphs = glyphs
    if isSideways { for index in glyphs.indices { glyphs[index].frame = glyphs[index].frame.transposed } }
    for row in rows(of: glyphs.filter { $0.frame.height >= 5 && $0.frame.width <= $0.frame.height * 10 }) {
      hasBars = hasBars || row.count { $0.frame.height > $0.frame.width * 4 && !$0.isForked } >= 16
      // In small print the letters of a word merge into one glyph, so the number of letters is estimated from
      // each glyph's width.
      let letters = row.reduce(0) { $0 + max($1.frame.width * 3 / 2 / $1.frame.height, 1) }
      let isLong = (row.count >= 4 || letters >= 12) && row.count(where: \.isForked) >= 2
      guard isLong || !isSideways && row[0].frame.height >= 9 && row.contains(where: \.isForked),
        case let plain = row.count(where: { $0.isOutlined || hasPlainBackground($0) }),
        plain >= 2, plain * 10 >= row.count * (isLong ? 2 : 7)
      else { continue }
      if isLong, plain * 10 >= row.count * 7 { lines.append(row) } else { doubtfulLines.append(row) }
    }
  }

  /// Groups glyphs into rows of two or more. From left to right, each glyph joins a row whose last glyph is
  /// just before it, or starts a new row.
  private func rows(of glyphs: [Glyph]) -> [[Glyph]] {
    var rows: [[Glyph]] = []
    var rowEndingAt = [Int?](repeating: nil, count: max(grey.width, grey.height) + 1)
    for glyph in glyphs.sorted(by: { $0.frame.left < $1.frame.left }) {
      let frame = glyph.frame
      let middle = glyph.frame.middle.y
      let near = max(middle - frame.height / 2, 0)...min(middle + frame.height / 2, rowEndingAt.count - 1)
      let row = rowEndingAt[near].lazy.compactMap(\.self).first {
        rows[$0].last?.frame.precedes(frame) == true
      }
      if let row { rows[row].append(glyph) } else { rows.append([glyph]) }
      rowEndingAt[middle] = row ?? rows.count - 1
    }
    return rows.filter { $0.count >= 2 }
  }

  /// Returns whether the pixels just above and below the glyph have an even brightness that differs clearly
  /// from the glyph's own.
  private func hasPlainBackground(_ glyph: Glyph) -> Bool {
    let frame = glyph.frame
    let margin = frame.height / 8 + 1
    let (width, height) = isSideways ? (grey.height, grey.width) : (grey.width, grey.height)
    var shades: [Int] = []
    for y in [frame.top - 1 - margin, frame.bottom + margin] where (0..<height).contains(y) {
      for x in max(frame.left - margin, 0)..<min(frame.right + margin, width) {
        shades.append(Int(grey.samples[isSideways ? x * grey.width + y : y * grey.width + x]))
      }
    }
    guard !shades.isEmpty else { return false }
    let background = shades.reduce(0, +) / shades.count
    let contrast = abs(background - glyph.shade)
    // A pure white caption is legible even on a busy photo, so its background may vary more.
    let strictness = glyph.shade >= 250 && contrast >= 80 ? 6 : 14
    return contrast >= 40
      && shades.reduce(0) { $0 + abs($1 - background) } * strictness <= contrast * shades.count
  }
}

extension PixelRect {
  fileprivate var transposed: PixelRect { PixelRect(left: top, top: left, right: bottom, bottom: right) }

  /// Returns whether `next` could be the following letter: close by, of similar height, and aligned at the
  /// top or the bottom.
  fileprivate func precedes(_ next: PixelRect) -> Bool {
    let short = min(height, next.height)
    let tall = max(height, next.height)
    let misalignment = min(abs(top - next.top), abs(bottom - next.bottom))
    return tall * 10 <= short * 21 && misalignment * 5 <= tall * 2
      && (-short / 3...tall).contains(next.left - right)
  }
}
