import ResidueFormats
import ResidueModel

/// The headers of a cached request or response, without the duplicates that the cache stores.
struct CachedHeaders {
  /// The name of a pseudo-header that the cache adds. Its value repeats the real headers as a base64 property
  /// list, which maps each name to a list of values.
  private static let archiveName: Bytes = "__hhaa__"

  private struct Header: Hashable {
    let name: Bytes
    let value: Bytes

    init(_ name: Bytes, _ value: Bytes) {
      self.name = name.lowered
      self.value = value
    }
  }

  private(set) var members: [Value.Member] = []
  /// The headers seen so far, with lower-case names.
  private var known: Set<Header> = []

  init() {}

  init(_ stored: [Value.Member]) {
    let archive = stored.first { $0.key == Self.archiveName }?.value.bytes
    let archived = archive.flatMap { try? PropertyList.parse(Base64.decode($0)) }?.members
    for header in archived ?? [] {
      let values = header.value.items ?? [header.value]
      for value in values { add(header.key, value) }
      // A repeated header is also stored with its values joined by commas, which is another duplicate.
      let texts = values.compactMap(\.bytes)
      for comma in [", ", ","] as [Bytes]
      where texts.count > 1 && texts.reduce(0, { $0 + $1.count }) < 1 << 20 {
        known.insert(Header(header.key, Bytes(texts.joined(separator: comma))))
      }
    }
    for header in stored where archived == nil || header.key != Self.archiveName {
      add(header.key, header.value)
    }
  }

  private mutating func add(_ name: Bytes, _ value: Value) {
    if value.bytes.map({ known.insert(Header(name, $0)).inserted }) ?? true {
      members.append(Value.Member(name, value))
    }
  }

  /// Returns `value` without the map entries that repeat these headers, or nil if nothing else is left.
  func removingRepeats(from value: Value) -> Value? {
    guard let members = value.members else { return value }
    let rest = members.compactMap { member -> Value.Member? in
      if let text = member.value.bytes, known.contains(Header(member.key, text)) { return nil }
      return removingRepeats(from: member.value).map { Value.Member(member.key, $0) }
    }
    return rest.isEmpty ? nil : .map(rest)
  }
}
