/// Picks the carver for a file.
package struct CarverDispatch: Sendable {
  package struct Entry: Sendable {
    package let carver: any Carver
    package let descriptor: CarverDescriptor
  }

  package let entries: [Entry]
  private let claims: [(claim: Claim, entry: Int)]

  package init(_ carvers: [any Carver]) {
    entries = carvers.map { Entry(carver: $0, descriptor: $0.descriptor) }
    claims = entries.enumerated().flatMap { index, entry in entry.descriptor.claims.map { ($0, index) } }
  }

  /// `start` is the file's first bytes, or all of them.
  package func entry(for path: [Bytes], start: Bytes, size: Int) -> Entry? {
    let head = start.slice(upTo: Claim.headSize)
    for index in claims.indices where claims[index].claim.matches(path: path, head: head, size: size) {
      return entries[claims[index].entry]
    }
    return nil
  }
}
