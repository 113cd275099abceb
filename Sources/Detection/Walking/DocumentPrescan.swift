import ResidueModel

/// Records whether a whole document contains any canary, or any trigger word such as the `eyJ` of a JWT. If
/// the document has none, its many small strings need not be searched for them one by one.
///
/// The result applies only to strings that are slices of the document's memory. A string that had to be
/// unescaped is a copy, and is always searched.
struct DocumentPrescan {
  private var addresses: Range<UInt> = 0..<0
  private var hasCanary: Bool = true
  private var hasTrigger: Bool = true

  /// Creates a prescan that rules nothing out.
  init() {}

  /// Creates the prescan of `document`. The caller must keep the document alive, because slices are
  /// recognised by their addresses.
  init(of document: Bytes, hasCanary: Bool, hasTrigger: Bool) {
    addresses = Self.addresses(of: document)
    self.hasCanary = hasCanary
    self.hasTrigger = hasTrigger
  }

  func mayHaveCanary(in bytes: Bytes) -> Bool { hasCanary || !covers(bytes) }

  func mayHaveTrigger(in bytes: Bytes) -> Bool { hasTrigger || !covers(bytes) }

  private func covers(_ bytes: Bytes) -> Bool {
    let inner = Self.addresses(of: bytes)
    return inner.lowerBound >= addresses.lowerBound && inner.upperBound <= addresses.upperBound
  }

  private static func addresses(of bytes: Bytes) -> Range<UInt> {
    let start = bytes.withBuffer { UInt(bitPattern: $0.baseAddress) }
    return start..<start + UInt(bytes.count)
  }
}
