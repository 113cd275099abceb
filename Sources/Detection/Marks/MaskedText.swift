import ResidueModel

/// A path or location from a report, in which a mask, a `*` or an ellipsis represents unknown text.
///
/// `MaskedText("users/‹redacted›/a.json").mayMatch("users/jane/*.json")` is true.
struct MaskedText {
  private static let anything: UInt8 = .init(ascii: "*")

  private let bytes: [UInt8]

  init(_ text: String) {
    bytes = Array(text.replacing(LocationTemplate.mask, with: "*").replacing("…", with: "*").utf8)
  }

  /// Returns whether some text could match both this masked text and `pattern`, in which `*` is the only
  /// wildcard. Returns false if nothing in this text is masked.
  func mayMatch(_ pattern: String) -> Bool {
    guard bytes.contains(Self.anything) else { return false }
    let wanted = Array(pattern.utf8)
    // `reached[j]` is true if the bytes so far and the first `j` bytes of the pattern can match the same
    // text.
    var reached = [true] + wanted.map { _ in false }
    for index in 0...bytes.count {
      let own = index < bytes.count ? bytes[index] : nil
      var next = reached.map { _ in false }
      for position in reached.indices where reached[position] {
        let other = position < wanted.count ? wanted[position] : nil
        if own == Self.anything || other == Self.anything {
          next[position] = true
          if other != nil { reached[position + 1] = true }
        } else if own != nil, own == other {
          next[position + 1] = true
        }
      }
      if own != nil { reached = next }
    }
    return reached[wanted.count]
  }
}
