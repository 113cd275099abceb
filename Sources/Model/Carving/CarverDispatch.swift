/// The claims of all carvers, in order. It selects the carver for a file.
package struct CarverDispatch: Sendable {
  package struct Entry: Sendable {
    package let carver: any Carver
    package let descriptor: CarverDescriptor
  }

  package let entries: [Entry]
  private var claims: [(claim: Claim, entry: Int)]
  /// For each claim, the byte that a file name must end with, such as `b` for `*.db`, or 0 if any byte will
  /// do. Comparing this byte first avoids running most globs.
  private var endings: [UInt8]

  package init(_ carvers: [any Carver]) {
    entries = carvers.map { Entry(carver: $0, descriptor: $0.descriptor) }
    claims = entries.enumerated().flatMap { index, entry in entry.descriptor.claims.map { ($0, index) } }
    endings = claims.map { $0.claim.glob?.name.last.flatMap { $0.isAlphanumeric ? $0 : nil } ?? 0 }
  }

  /// Returns a copy for the files of `folder`, without the claims whose path pattern cannot match there.
  package func narrowed(toFolder folder: [Bytes]) -> CarverDispatch {
    keeping { $0.glob?.admits(folder: folder) != false }
  }

  /// A copy with only the claims that test content alone, for data that has no file name.
  package var byContentAlone: CarverDispatch { keeping { $0.glob == nil && $0.companion == nil } }

  private func keeping(_ isKept: (Claim) -> Bool) -> CarverDispatch {
    let kept = claims.indices.filter { isKept(claims[$0].claim) }
    var narrowed = self
    narrowed.claims = kept.map { claims[$0] }
    narrowed.endings = kept.map { endings[$0] }
    return narrowed
  }

  /// Returns the first carver that claims the file, or nil if none does. `start` holds the file's first
  /// bytes, or all of them.
  package func entry(for path: [Bytes], start: Bytes, size: Int, companions: [Companion] = []) -> Entry? {
    let head = start.slice(upTo: Claim.headSize)
    let last = path.last?.last
    for index in endings.indices where endings[index] == 0 || endings[index] == last {
      if claims[index].claim.matches(path: path, head: head, size: size),
        claims[index].claim.companion.map({ companions.contains(.suffix($0)) }) ?? true
      {
        return entries[claims[index].entry]
      }
    }
    return nil
  }
}
