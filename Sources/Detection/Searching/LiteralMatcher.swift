import ResidueModel

/// Finds many literals at once, ignoring ASCII case.
///
/// `LiteralMatcher(["token", "pin"]).matches(in: "My PIN")` returns one hit: literal 1 at `3..<6`.
///
/// The matcher reads a few bytes at regular steps, which are short enough that no literal is missed, and
/// looks them up in a ``GramIndex``. Unlike a compiled set of regular expressions, it is almost free to
/// build, and its speed hardly depends on the number of literals. That matters because a thousand canaries
/// have over 20,000 encoded forms.
final class LiteralMatcher: Sendable {
  /// The index of a literal, and the range of the text at which the literal was found.
  typealias Hit = (literal: Int, range: Range<Int>)

  private let tiers: [GramIndex]
  private let shortest: Int

  init(_ literals: [Bytes]) {
    shortest = literals.map(\.count).min() ?? .max
    // Longer literals allow longer steps, so short and long literals are searched for in separate passes.
    // With few literals, a single pass with short steps is faster.
    let classes =
      switch literals.count {
      case ...512: [1..<Int.max]
      case ...4096: [1..<8, 8..<Int.max]
      default: [1..<8, 8..<16, 16..<Int.max]
      }
    tiers = classes.compactMap { lengths in
      GramIndex(literals, members: literals.indices.filter { lengths.contains(literals[$0].count) })
    }
  }

  var isEmpty: Bool { tiers.isEmpty }

  /// Returns every occurrence of every literal, in no particular order.
  @inline(__always)
  func matches(in bytes: Bytes) -> [Hit] {
    var found: [Hit] = []
    if bytes.count >= shortest { bytes.withBuffer { search($0, into: &found) } }
    return found
  }

  private func search(_ text: UnsafeBufferPointer<UInt8>, into found: inout [Hit]) {
    for tier in tiers where text.count >= tier.shortest { tier.search(text, into: &found) }
  }
}
