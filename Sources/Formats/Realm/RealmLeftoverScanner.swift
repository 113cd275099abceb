import ResidueModel

/// Content of a Realm file that was not decoded as a property of a current object.
package struct RealmLeftover {
  /// The part of the file that the content came from. The raw value appears in a finding's location.
  package enum Origin: String {
    /// The current version of the data. Also used if the file is too damaged to tell current from deleted.
    case current = "strings"
    /// The log of past transactions.
    case history
    case freeSpace = "free space"
  }

  package enum Content {
    case values([Value])
    case unparsed(Bytes)
  }

  package let origin: Origin
  package let offset: Int
  package let content: Content
}

/// Finds the content of a Realm file that ``RealmReader`` did not decode, without using the schema.
///
/// It first visits the undecoded nodes that the root leads to, and then the free space between all nodes.
struct RealmLeftoverScanner {
  private static let historySlot: Int = 8
  private static let windowSize: Int = 64 << 20

  private(set) var damage: FormatError?
  private let source: any ByteSource
  private let decoded: RealmNodeSet
  private var reached: RealmNodeSet
  private var extents: [Range<Int>] = []
  private var reachedSize: Int = 0

  init(source: any ByteSource, decoded: RealmNodeSet) {
    self.source = source
    self.decoded = decoded
    reached = RealmNodeSet(fileSize: source.size)
  }

  mutating func run(from topOffset: Int?, _ visit: (RealmLeftover) throws -> Void) throws {
    if let topOffset, topOffset != 0 { try visitReachableNodes(from: topOffset, visit) }
    // After a broken reference, unreached bytes may be live data, so they are not reported as free space.
    let origin: RealmLeftover.Origin = topOffset == nil || damage != nil ? .current : .freeSpace
    var next = topOffset == nil ? 0 : RealmHeader.size
    for extent in extents.sorted(by: { $0.lowerBound < $1.lowerBound }) + [source.size..<source.size] {
      for start in stride(from: next, to: extent.lowerBound, by: Self.windowSize) {
        // Windows overlap, so that a value on a boundary is not cut in two.
        try scanUnreferenced(
          start..<min(start + Self.windowSize + 4096, extent.lowerBound), origin: origin, visit)
      }
      next = max(next, extent.upperBound)
    }
  }

  private mutating func visitReachableNodes(from topOffset: Int, _ visit: (RealmLeftover) throws -> Void)
    throws
  {
    var pending: [(offset: Int, origin: RealmLeftover.Origin)] = [(topOffset, .current)]
    while let (offset, origin) = pending.popLast() {
      guard let node = markReached(offset) else { continue }
      if node.hasReferences, node.width > 1 {
        for slot in (0..<node.count).reversed() {
          guard let child = node.reference(slot) else { continue }
          pending.append((child, offset == topOffset && slot == Self.historySlot ? .history : origin))
        }
      } else if !decoded[offset], node.layout != .integers, !node.payload.isAllZero {
        let content = Self.values(in: node).map(RealmLeftover.Content.values) ?? .unparsed(node.payload)
        try visit(RealmLeftover(origin: origin, offset: offset, content: content))
      }
    }
  }

  private mutating func markReached(_ offset: Int) -> RealmNode? {
    do throws(FormatError) {
      let node = try RealmNode(at: offset, in: source)
      // Valid nodes never overlap, so their total size cannot exceed the file's.
      guard !reached[offset], reachedSize + node.extent.count <= source.size else {
        throw .invalid("second reference to a Realm node", offset: offset)
      }
      reached[offset] = true
      reachedSize += node.extent.count
      extents.append(node.extent)
      return node
    } catch {
      damage = damage ?? error
      return nil
    }
  }

  /// Searches unreferenced bytes for nodes of strings or blobs left by earlier commits, and passes on the
  /// rest unparsed. Every node starts with `AAAA`, a constant in its unused checksum field.
  private func scanUnreferenced(
    _ range: Range<Int>, origin: RealmLeftover.Origin, _ visit: (RealmLeftover) throws -> Void
  )
    throws
  {
    // The window starts eight bytes early, because ``RealmNode`` rejects a node at offset zero.
    let base = max(range.lowerBound - 8, 0)
    let window = MemorySource(try source.read(at: base, upTo: range.upperBound - base))
    var unparsed = range.lowerBound - base
    func flush(upTo end: Int) throws {
      let bytes = window.bytes.slice(upTo: end).slice(from: unparsed)
      guard !bytes.isAllZero else { return }
      try visit(RealmLeftover(origin: origin, offset: base + unparsed, content: .unparsed(bytes)))
    }
    var next = unparsed
    while let found = window.bytes.find("AAAA", from: next) {
      next = found & ~7 + 8
      guard let node = try? RealmNode(at: found, in: window), node.layout != .integers else { continue }
      next = node.extent.upperBound
      guard let values = Self.values(in: node) else { continue }
      try flush(upTo: found)
      unparsed = found + RealmNode.headerSize + node.payload.count
      guard !values.isEmpty else { continue }
      try visit(RealmLeftover(origin: origin, offset: base + found, content: .values(values)))
    }
    try flush(upTo: window.size)
  }

  /// Returns the strings or the blob in a leaf, or nil if the leaf holds anything else.
  private static func values(in node: RealmNode) -> [Value]? {
    let bytes = node.payload
    guard !bytes.isEmpty else { return [] }
    var texts: [Bytes] = []
    if node.layout == .blob {
      guard bytes.last == 0 else { return [.data(bytes)] }
      guard bytes.allSatisfy({ $0 >= 0x20 || $0 == 0 || $0.isSpace }) else { return [.data(bytes)] }
      texts = bytes.parts(separatedBy: 0).filter { !$0.isEmpty }
      // Many very short strings suggest UTF-16, which splitting at NULs would break into single letters.
      guard texts.count * 3 <= bytes.count else { return [.data(bytes)] }
    } else {
      for index in 0..<node.count {
        do { texts.append(try node.shortString(index) ?? Bytes()) } catch { return nil }
        // Nonzero padding means that the leaf was partly overwritten.
        let padding = bytes.slice(index * node.width + texts[index].count..<(index + 1) * node.width - 1)
        guard padding.isAllZero else { return nil }
      }
    }
    return texts.filter { !$0.isEmpty }.map(Value.text)
  }
}
