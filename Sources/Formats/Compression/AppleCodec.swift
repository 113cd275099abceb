import ResidueModel

/// The algorithms of Apple's Compression framework whose output starts with a recognisable signature.
package enum AppleCodec: String, CaseIterable {
  case lzfse, lz4, lzbitmap

  package init?(of head: Bytes) {
    guard let codec = Self.allCases.first(where: { $0.signatures.contains(where: head.hasPrefix) }) else {
      return nil
    }
    self = codec
  }

  package var signatures: [Bytes] {
    switch self {
    case .lzfse: ["bvx-", "bvx1", "bvx2", "bvxn"]
    case .lz4: ["bv41", "bv4-"]
    case .lzbitmap: ["ZBM\u{8}", "ZBM\u{9}", "ZBM\u{C}", "ZBM\u{D}"]
    }
  }

  package func expand(_ input: Bytes, limit: Int) -> Expansion {
    switch self {
    case .lzfse: LZFSE.expand(input, limit: limit)
    case .lz4: MatchWindow(limit: limit).expand(input, by: AppleLZ4.expandBlock)
    case .lzbitmap: LZBitmap.expand(input, limit: limit)
    }
  }
}
