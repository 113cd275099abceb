import ResidueModel

/// Reads JSON of any size as a series of ``DocumentPart``s. After damage or bytes that are not JSON, it
/// resumes at the next document.
///
/// ``JSONDocument`` parses every value that fits in the window. This type only splits larger lists and maps.
package struct JSONStream {
  /// How many bytes to back up after a damaged value. In `{"a": "cut{"b": 1}`, the truncated string swallows
  /// the `{"` of the next document, so that document begins before the point where the parser stopped.
  private static let stepBack: Int = 4

  private var window: ReadingWindow
  private var position: Int = 0
  private let visit: (DocumentPart) -> Void
  private var isWhole: Bool = true
  private var isTooDeep: Bool = false

  // The state of the ``DocumentPart`` that is being collected.
  private var path: [DocumentPart.Step] = []
  private var items: [Value] = []
  private var members: [Value.Member] = []
  private var nextIndex: Int = 0
  private var partStart: Int = 0

  /// Returns whether the text starts with JSON that has a key with a non-null value. `{"a": 1` qualifies, but
  /// prose such as `[1] See below` does not.
  package static func startsWithKeyedValue(_ text: Bytes) -> Bool {
    func hasName(_ value: Value) -> Bool {
      value.members?.contains { $0.value != .null } ?? value.items?.contains(where: hasName) ?? false
    }
    return hasName(JSONDocument.first(in: text).value)
  }

  /// Returns whether all of `head` could be the start of a single JSON document.
  package static func isValidPrefix(_ head: Bytes) -> Bool {
    let first = JSONDocument.first(in: head)
    return first.length == head.count || first.isTooDeep
  }

  /// Visits the JSON in `source` part by part. Consecutive documents are treated as the items of one list.
  ///
  /// - Returns: Whether the parts cover every byte of `source`.
  /// - Throws: If a limit is exceeded, after visiting what could be read.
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
      // After damage, only `{` is a reliable sign of the next document.
      guard first.is("{") || (isWhole && (first.is("[") || first.is("\""))) else {
        isWhole = false
        position = window.bytes.find(byte: UInt8(ascii: "{"), from: position) ?? window.bytes.count
        continue
      }
      if try !readValue(under: nil, depth: 0) { isWhole = false }
    }
    if nextIndex == 1, let only = items.popLast() { visit(part(of: only)) } else { flush() }
  }

  /// Adds the next value to the ``DocumentPart`` being collected. Returns false if the value is damaged.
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

  private static func isWorthKeeping(_ damaged: Value) -> Bool {
    damaged.members?.contains { $0.value != .null } ?? (damaged != .null)
  }

  /// Parses the next value. If the value is larger than the window, enlarges the window when `growing` is
  /// set, and otherwise returns nil.
  private mutating func parse(depth: Int, growing: Bool) throws(FormatError) -> JSONDocument.ParseResult? {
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

  /// Reads a list or map that is larger than the window, one element at a time. Returns false if it is
  /// damaged.
  private mutating func readLargeContainer(under key: Bytes?, depth: Int) throws(FormatError) -> Bool {
    flush()
    let outerPath = path
    let outerIndex = nextIndex
    if depth > 0 || outerIndex > 0 { path.append(key.map(DocumentPart.Step.key) ?? .index(outerIndex)) }
    nextIndex = 0
    defer {
      flush()
      path = outerPath
      nextIndex = outerIndex + 1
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
    position = 0
    partStart = 0
  }

  private mutating func flush() {
    if !members.isEmpty { visit(part(of: .map(members))) }
    if !items.isEmpty { visit(part(of: .list(items))) }
    members = []
    items = []
    partStart = position
  }

  private func part(of value: Value) -> DocumentPart {
    DocumentPart(
      path: path, value: value, firstIndex: items.isEmpty ? 0 : nextIndex - items.count,
      text: window.bytes.slice(partStart..<position))
  }
}
