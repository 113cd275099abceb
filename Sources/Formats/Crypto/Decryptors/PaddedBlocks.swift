import ResidueModel

/// Decrypts AES in CBC or ECB mode with PKCS #7 padding, as CommonCrypto writes it. These modes have no
/// authentication tag, so a key is proven only by valid padding and plaintext that scores high enough in
/// ``PlaintextOdds``.
struct PaddedBlocks: Decryptor {
  private typealias Block = TrialKey.Block

  /// How many candidate IVs to try on a single-block ciphertext. Its padding cannot be checked without the
  /// IV, so each extra candidate costs time for every key.
  private static let maxIVsForOneBlock: Int = 3

  let format: String = "aes"
  let keyKind: KeyKind = .aes
  let cost: Int = 60
  private let bytes: Bytes
  private let last: Block
  private let beforeLast: Block

  init?(_ bytes: Bytes) {
    guard !bytes.isEmpty, bytes.count.isMultiple(of: 16) else { return nil }
    self.bytes = bytes
    last = Block(block: bytes.suffix(16))
    beforeLast = Block(block: bytes.dropLast(16).suffix(16))
  }

  /// Reads RNCryptor's raw-key format: two header bytes, an IV, the CBC blocks and an HMAC.
  init?(rawKeyRNCryptor bytes: Bytes) {
    guard bytes.count >= 66, RNCryptor.versions.contains(bytes[0]), bytes[1] == 0 else { return nil }
    self.init(bytes.slice(2..<bytes.count - 32))
  }

  func decrypt(with key: TrialKey) -> Plaintext? {
    let block = key.decrypt(last)
    if let padding = block.padding, let plain = AES.decrypt(bytes, key: key.bytes, mode: .ecb),
      let proven = Self.proven(plain, padding: padding, by: key)
    {
      return .value(proven)
    }
    guard bytes.count > 16 else {
      let candidates = key.candidateIVs.prefix(Self.maxIVsForOneBlock).lazy.map { block ^ Block(block: $0) }
      return candidates.compactMap { plain in
        plain.padding.flatMap { Self.proven(plain.bytes, padding: $0, by: key) }
      }.first.map(Plaintext.value)
    }
    guard let padding = (block ^ beforeLast).padding,
      // For a long ciphertext, check the last block before decrypting everything. A single byte of padding is
      // often valid by chance, so in that case the block must also look like plaintext.
      bytes.count <= 4096 || PlaintextOdds.mayBePlaintext(block ^ beforeLast, count: 16 - padding)
        || padding > 1,
      let plain = AES.decrypt(bytes, key: key.bytes, mode: .cbc(iv: Block.zero.bytes))
    else { return nil }
    // This used an IV of zeros, so the first block may be wrong: either the app stored its IV there, or it
    // used another IV. In CBC mode the remaining blocks are right in both cases.
    let first = Block(block: plain)
    let rest = plain.slice(16..<plain.count - padding)
    let bits =
      max(
        PlaintextOdds.bits(of: rest, padding: padding),
        PlaintextOdds.bits(of: plain.slice(upTo: plain.count - padding), padding: padding)) - 1
    let firstBlocks = ([Block.zero.bytes, key.bytes.slice(upTo: 16)] + key.candidateIVs).lazy.map {
      (first ^ Block(block: $0)).bytes
    }
    guard
      bits >= key.requiredBits
        || bits > 8
          && firstBlocks.prefix(Self.maxIVsForOneBlock + 2).contains(where: {
            PlaintextOdds.bits(of: Bytes(joining: [$0, rest]), padding: padding) - 3 >= key.requiredBits
          })
    else { return nil }
    let plaintexts = firstBlocks.filter {
      $0.allSatisfy(PlaintextOdds.isCharacter) || $0.hasPrefix(PropertyList.binaryMagic)
        || FileType.suffixFromSignature(of: $0) != nil
    }.map { Bytes(joining: [$0, rest]) }
    return .value(plaintexts.max { Self.plausibility(of: $0) < Self.plausibility(of: $1) } ?? rest)
  }

  private static func proven(_ plain: Bytes, padding: Int, by key: TrialKey) -> Bytes? {
    let unpadded = plain.slice(upTo: plain.count - padding)
    return PlaintextOdds.bits(of: unpadded, padding: padding) >= key.requiredBits ? unpadded : nil
  }

  /// Scores how natural the start of a plaintext looks, to choose among IVs. A wrong IV can also give
  /// printable characters, so this favours lowercase letters, digits and known starts such as `{"`.
  private static func plausibility(of plain: Bytes) -> Int {
    let isDocument =
      plain.hasPrefix("{\"") || plain.hasPrefix("[{") || plain.hasPrefix("<?xml")
      || plain.hasPrefix(PropertyList.binaryMagic) || FileType.suffixFromSignature(of: plain) != nil
    return (isDocument ? 16 : 0)
      + plain.prefix(16).count { $0.isLower || $0.isDigit || " \":,".utf8.contains($0) }
  }
}
