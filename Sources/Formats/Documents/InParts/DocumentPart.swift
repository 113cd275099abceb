import ResidueModel

/// Some of a document that is too large to hold, or whose damage has to be stepped over.
package struct DocumentPart {
  package enum Step {
    case key(Bytes)
    case index(Int)
  }

  /// The way from the top of the document to the list or map that ``value`` is some of.
  package let path: [Step]
  package let value: Value
  /// Where a list's first item stands in the whole list.
  package var firstIndex: Int = 0
  /// What it was read from. May be empty.
  package var text: Bytes = .init()
}

/// The stretch of a document that is in memory.
struct ReadingWindow {
  private let source: any ByteSource
  private let usualSize: Int
  private var start: Int = 0
  private(set) var bytes: Bytes

  /// Unless `size` is given, a small document is held whole, so that it comes in one part.
  init(_ source: any ByteSource, size: Int?) throws(FormatError) {
    self.source = source
    usualSize = size ?? (source.size <= Limits.parsedBytes ? source.size : 2 << 20)
    bytes = try source.read(at: 0, upTo: usualSize)
  }

  var isFirst: Bool { start == 0 }
  var isLast: Bool { start + bytes.count >= source.size }

  /// Lets go of what lies before `offset`. With nothing to let go of, the window grows instead.
  mutating func advance(to offset: Int) throws(FormatError) {
    guard offset > 0 || bytes.count < Limits.valueBytes else { throw .limit("the size of one value") }
    let held = bytes.count - offset
    start += offset
    bytes = try source.read(at: start, upTo: min(max(held * 2, usualSize), Limits.valueBytes))
    guard bytes.count > held else { throw .truncated("document", offset: start + bytes.count) }
  }
}
