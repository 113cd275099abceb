import ResidueFormats
import ResidueModel

/// The headers of a cached request or response, each value once.
struct CachedHeaders {
  /// A made-up header that repeats the others as base64 of a property list, with a list for each name.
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
  private var known: Set<Header> = []

  init() {}

  init(_ stored: [Value.Member]) {
    let archive = stored.first { $0.key == Self.archiveName }?.value.bytes
    let archived = archive.flatMap { try? PropertyList.parse(Base64.decode($0)) }?.members
    for header in archived ?? [] {
      let values = header.value.items ?? [header.value]
      for value in values { add(header.key, value) }
      // The plain header joins the values of a repeated one.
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

  /// `value` without its copies of these headers; nil if nothing else is in it.
  func removingRepeats(from value: Value) -> Value? {
    guard let members = value.members else { return value }
    let rest = members.compactMap { member -> Value.Member? in
      if let text = member.value.bytes, known.contains(Header(member.key, text)) { return nil }
      return removingRepeats(from: member.value).map { Value.Member(member.key, $0) }
    }
    return rest.isEmpty ? nil : .map(rest)
  }
}
