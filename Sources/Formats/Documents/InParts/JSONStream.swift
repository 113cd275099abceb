import ResidueModel

/// Reads JSON of any size in parts, and finds the documents again after damage or between other bytes.
///
/// A value that fits the window goes to ``JSONDocument``. Only a larger list or map is taken apart here.
package struct JSONStream {
  /// A torn string runs on to the next document's first quote, so that document starts a little earlier.
  private static let stepBack: Int = 4

  private var window: ReadingWindow
  private var position: Int = 0
  private let visit: (DocumentPart) -> Void
  private var isWhole: Bool = true
  private var isTooDeep: Bool = false

  // The part in hand.
  private var path: [DocumentPart.Step] = []
  private var items: [Value] = []
  private var members: [Value.Member] = []
  private var nextIndex: Int = 0
  private var partStart: Int = 0

  /// Whether the text starts as a document that has names, which running text hardly does by chance.
  package static func startsWithNames(_ text: Bytes) -> Bool {
    func hasName(_ value: Value) -> Bool {
      value.members?.contains { $0.value != .null } ?? value.items?.contains(where: hasName) ?? false
    }
    return hasName(JSONDocument.first(in: text).value)
  }

  /// Whether all of `head` could be the start of one document.
  package static func staysValid(_ head: Bytes) -> Bool {
    let first = JSONDocument.first(in: head)
    return first.length == head.count || first.isTooDeep
  }

  /// Several documents in a row are the items of a list.
  ///
  /// - Returns: Whether the parts hold all of the source.
  /// - Throws: Past a limit, once what can be read has been visited.
  package static func read(_ source: any ByteSource, windowSize: Int? = nil, _ visit: (DocumentPart) -> Void)
    throws -> Bool
  {
    try withoutActuallyEscaping(visit) { visit in
      var stream = JSONStream(window: try ReadingWindow(source, size: windowSize), visit: visit)
      try stream.readDocuments()
      guard !stream.isTooDeep else { throw FormatError.limit("nesting depth") }
      return stream.isWhole
    }
  }

  private mutating func readDocuments() throws(FormatError) {
    while let first = try peek() {
      // Once the thread is lost, only a map is sure enough a sign of the next document.
      guard first.is("{") || (isWhole && (first.is("[") || first.is("\""))) else {
        isWhole = false
        position = window.bytes.find(byte: UInt8(ascii: "{"), from: position) ?? window.bytes.count
        continue
      }
      if try !readValue(under: nil, depth: 0) { isWhole = false }
    }
    if nextIndex == 1, let only = items.popLast() { visit(part(of: only)) } else { flush() }
  }

  /// Adds the next value to the part in hand. False if it is damaged.
  private mutating func readValue(under key: Bytes?, depth: Int) throws(FormatError) -> Bool {
    guard let first = try peek() else { return false }
    guard let read = try parse(depth: depth, growing: !first.is("{") && !first.is("[")) else {
      return try readLargeContainer(under: key, depth: depth)
    }
    if let key {
      members.append(Value.Member(key, read.value))
    } else if read.isComplete || JSONStream.isWorthKeeping(read.value) {
      items.append(read.value)
      nextIndex += 1
    }
    return read.isComplete
  }

  private static func isWorthKeeping(_ torn: Value) -> Bool {
    torn.members?.contains { $0.value != .null } ?? (torn != .null)
  }

  /// Nil for a value that is larger than the window, unless the window may grow.
  private mutating func parse(depth: Int, growing: Bool) throws(FormatError) -> JSONDocument.Reading? {
    while true {
      let read = JSONDocument.first(in: window.bytes.slice(from: position), depth: depth)
      if position + read.length < window.bytes.count || window.isLast {
        isTooDeep = isTooDeep || read.isTooDeep
        position += read.isComplete ? read.length : max(read.length - Self.stepBack, 1)
        return read
      }
      guard position > 0 || growing else { return nil }
      try advance()
    }
  }

  private mutating func readLargeContainer(under key: Bytes?, depth: Int) throws(FormatError) -> Bool {
    flush()
    let (outerPath, outerIndex) = (path, nextIndex)
    if depth > 0 || outerIndex > 0 { path.append(key.map(DocumentPart.Step.key) ?? .index(outerIndex)) }
    nextIndex = 0
    defer {
      flush()
      (path, nextIndex) = (outerPath, outerIndex + 1)
    }
    let isMap = window.bytes[position].is("{")
    position += 1
    while try !consume(isMap ? "}" : "]") {
      var key: Bytes?
      if isMap {
        guard try peek()?.is("\"") == true else { return false }
        key = try parse(depth: depth, growing: true)?.value.bytes
        guard try consume(":") else { return false }
      }
      guard try readValue(under: key, depth: depth + 1) else { return false }
      if try !consume(","), try peek()?.is(isMap ? "}" : "]") != true { return false }
    }
    return true
  }

  private mutating func peek() throws(FormatError) -> UInt8? {
    while true {
      while position < window.bytes.count, window.bytes[position].isSpace { position += 1 }
      if position < window.bytes.count { return window.bytes[position] }
      guard !window.isLast else { return nil }
      try advance()
    }
  }

  private mutating func consume(_ character: Unicode.Scalar) throws(FormatError) -> Bool {
    guard try peek()?.is(character) == true else { return false }
    position += 1
    return true
  }

  private mutating func advance() throws(FormatError) {
    flush()
    try window.advance(to: position)
    (position, partStart) = (0, 0)
  }

  private mutating func flush() {
    if !members.isEmpty { visit(part(of: .map(members))) }
    if !items.isEmpty { visit(part(of: .list(items))) }
    (members, items, partStart) = ([], [], position)
  }

  private func part(of value: Value) -> DocumentPart {
    DocumentPart(
      path: path, value: value, firstIndex: items.isEmpty ? 0 : nextIndex - items.count,
      text: window.bytes.slice(partStart..<position))
  }
}
