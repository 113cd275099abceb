import ResidueModel

/// Reads the B-trees of a libmdbx file, the storage engine of Isar.
///
/// The reader tracks which pages it has visited, so that `forEachLeftover` can search the rest for deleted
/// data.
/// Format: https://libmdbx.dqdkfa.ru, `MDBX_meta`, `MDBX_page` and `MDBX_node` in version 0.12
package final class MDBXFile {
  package typealias Entry = (key: Bytes, value: Bytes)

  private enum PageKind: UInt8 {
    case branch = 1
    case leaf = 2
    case large = 4
  }

  private static let headerSize: Int = 20
  private static let metaPages: Int = 3

  /// The first error met in the file, if any. Reading continues with the next page.
  package var damage: FormatError?
  private let source: any ByteSource
  private let pageSize: Int
  private var mainRoot: UInt32 = .max
  /// The pages that a reference has led to. No page is followed twice, which keeps the running time linear.
  private var referencedPages: Set<Int> = []
  /// The pages whose content has been read successfully.
  private var consumedPages: Set<Int> = []
  /// The leaf pages that have been read. The free space between their pointers and their entries may still
  /// hold deleted data.
  private var leaves: Set<Int> = []

  package static func hasSignature(_ head: Bytes) -> Bool {
    (try? head.littleEndian(UInt64.self, at: headerSize, for: "signature")).map { $0 >> 8 }
      == 0x59_659D_BDEF_4C11
  }

  package init(_ source: any ByteSource) throws(FormatError) {
    self.source = source
    let head = try source.read(at: 0, count: 256, for: "libmdbx header")
    pageSize = Int(try head.littleEndian(UInt32.self, at: 64, for: "libmdbx header"))
    guard (256...65536).contains(pageSize), pageSize.nonzeroBitCount == 1 else {
      throw .invalid("libmdbx header", offset: 64)
    }
    var latest: UInt64 = 0
    for number in 0..<Self.metaPages {
      let meta = try source.read(at: number * pageSize, count: 256, for: "libmdbx header")
      let transaction = try meta.littleEndian(UInt64.self, at: 28, for: "libmdbx header")
      // A meta page stores its transaction number twice. The copies differ if the write was interrupted.
      guard Self.hasSignature(meta), transaction >= latest, meta.slice(28..<36) == meta.slice(196..<204)
      else {
        continue
      }
      latest = transaction
      mainRoot = try meta.littleEndian(UInt32.self, at: 116, for: "libmdbx header")
    }
    if latest == 0 { damage = .invalid("libmdbx header", offset: 28) }
  }

  /// Returns the name and root page of each named table.
  package func tables() -> [(name: Bytes, root: UInt32)] {
    var tables: [(name: Bytes, root: UInt32)] = []
    forEachEntry(below: mainRoot) { entry in
      guard let root = try? entry.value.littleEndian(UInt32.self, at: 8, for: "root") else { return }
      tables.append((entry.key, root))
    }
    return tables
  }

  package func forEachEntry(below root: UInt32, _ visit: (Entry) throws -> Void) rethrows {
    var waiting = root == .max ? [] : [Int(root)]
    while let number = waiting.popLast() {
      var entries: [Entry] = []
      do throws(FormatError) {
        guard referencedPages.insert(number).inserted else {
          throw .because("more than one reference to libmdbx page", number)
        }
        let page = try page(number)
        let nodes = try nodes(of: page, number: number)
        if page[10] == PageKind.branch.rawValue {
          waiting += nodes.reversed().map(\.number)
        } else {
          for node in nodes { entries.append((node.key, try value(of: node))) }
          leaves.insert(number)
        }
        consumedPages.insert(number)
      } catch { damage = damage ?? error }
      for entry in entries { try visit(entry) }
    }
  }

  /// Visits what no table refers to: first the entries of unreferenced leaf pages, and then all remaining
  /// bytes. Both closures receive the page number. Call this after reading every table.
  package func forEachLeftover(entry visit: (Int, Entry) throws -> Void, bytes: (Int, Bytes) throws -> Void)
    throws
  {
    let numbers = Self.metaPages..<max((source.size + pageSize - 1) / pageSize, Self.metaPages)
    for number in numbers where !consumedPages.contains(number) {
      guard let page = try? page(number), page[10] == PageKind.leaf.rawValue,
        let nodes = try? nodes(of: page, number: number)
      else { continue }
      consumedPages.insert(number)
      leaves.insert(number)
      // A large value's pages may have been reused or belong to a live entry. `visit` then gets an
      // empty value.
      for node in nodes { try visit(number, (node.key, (try? value(of: node)) ?? Bytes())) }
    }
    for number in numbers where !consumedPages.contains(number) || leaves.contains(number) {
      var rest = try source.read(at: number * pageSize, upTo: pageSize)
      if leaves.contains(number) {
        let end = Int(try rest.littleEndian(UInt16.self, at: 14, for: "libmdbx page"))
        let start = Int(try rest.littleEndian(UInt16.self, at: 12, for: "libmdbx page"))
        rest = rest.slice(upTo: Self.headerSize + end).slice(from: Self.headerSize + start)
      }
      if !rest.isAllZero { try bytes(number, rest) }
    }
  }

  /// An entry of a page. `number` is the child page in a branch, and the value's size in a leaf.
  private typealias Node = (number: Int, key: Bytes, isLarge: Bool, content: Bytes)

  private func page(_ number: Int) throws(FormatError) -> Bytes {
    let page = try source.read(at: number * pageSize, count: pageSize, for: "libmdbx page")
    guard try page.littleEndian(UInt32.self, at: 16, for: "libmdbx page") == number,
      PageKind(rawValue: page[10]) != nil
    else { throw .invalid("libmdbx page", offset: number * pageSize) }
    return page
  }

  private func nodes(of page: Bytes, number: Int) throws(FormatError) -> [Node] {
    let part: StaticString = "libmdbx page"
    var room = page[10] == PageKind.large.rawValue ? -1 : pageSize
    var nodes: [Node] = []
    for index in 0..<Int(try page.littleEndian(UInt16.self, at: 12, for: part)) / 2 where room >= 0 {
      let offset = Int(try page.littleEndian(UInt16.self, at: Self.headerSize + index * 2, for: part))
      var reader = try ByteReader(page, at: Self.headerSize + offset, for: part)
      let size = Int(try reader.littleEndian(UInt32.self, for: part))
      let isLarge = try reader.littleEndian(UInt16.self, for: part) & 1 != 0
      let key = try reader.take(reader.littleEndian(UInt16.self, for: part), for: part)
      let content = try reader.take(page[10] == PageKind.branch.rawValue ? 0 : isLarge ? 4 : size, for: part)
      nodes.append((size, key, isLarge, content))
      room -= 8 + key.count + content.count
    }
    guard room >= 0 else { throw .invalid(part, offset: number * pageSize) }
    return nodes
  }

  /// Returns a leaf node's value. A large value is stored in a separate run of pages.
  private func value(of node: Node) throws(FormatError) -> Bytes {
    guard node.isLarge else { return node.content }
    let first = Int(try node.content.littleEndian(UInt32.self, at: 0, for: "libmdbx page"))
    let head = try page(first)
    let count = (Self.headerSize + node.number + pageSize - 1) / pageSize
    guard head[10] == PageKind.large.rawValue,
      try head.littleEndian(UInt32.self, at: 12, for: "libmdbx page") >= count,
      (first + count) * pageSize <= source.size,
      (first..<first + count).allSatisfy({
        !consumedPages.contains($0) && referencedPages.insert($0).inserted
      })
    else { throw .invalid("libmdbx page", offset: first * pageSize) }
    let value = try source.read(
      at: first * pageSize + Self.headerSize, count: node.number, for: "libmdbx page")
    consumedPages.formUnion(first..<first + count)
    return value
  }
}
