import ResidueFormats
import ResidueModel

/// Finds crypto wallets' private keys by their checksums. The formats are WIF, BIP-32 (`xprv…`) and Nostr
/// (`nsec1…`).
enum WalletKey {
  private static let shortest: Int = 51
  private static let base58: Bytes = "123456789ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz"
  private static let bech32: Bytes = "qpzry9x8gf2tvdw0s3jn54khce6mua7l"

  /// Returns the range of each private key in `text`, with the name of its format.
  static func keys(in text: Bytes) -> [(range: Range<Int>, format: String)] {
    Runs.alphanumeric(in: text, shortest: shortest).compactMap { range in
      format(of: text.slice(range)).map { (range, $0) }
    }
  }

  private static func format(of word: Bytes) -> String? {
    switch word.count {
    case 51, 52:
      // The first byte names Bitcoin's main or test network, Litecoin or Dogecoin.
      let isKey = payload(ofBase58: word).map {
        [0x80, 0xEF, 0xB0, 0x9E].contains($0[0]) && (33...34).contains($0.count)
      }
      return isKey == true ? "WIF" : nil
    case 63: return isNostrKey(word.lowered) ? "Nostr" : nil
    case 111:
      // Byte 45 of an extended key is 0 for a private key, and 2 or 3 for a public key.
      let isKey =
        word.has("prv", at: 1) && payload(ofBase58: word).map { $0.count == 78 && $0[45] == 0 } == true
      return isKey ? "BIP-32 extended key" : nil
    default: return nil
    }
  }

  /// Decodes Base58Check. Returns nil unless the last four bytes are the checksum of the others.
  private static func payload(ofBase58 word: Bytes) -> Bytes? {
    var littleEndian: [UInt8] = []
    for character in word {
      guard var carry = base58.firstIndex(of: character) else { return nil }
      for index in littleEndian.indices {
        carry += Int(littleEndian[index]) * base58.count
        littleEndian[index] = UInt8(truncatingIfNeeded: carry)
        carry >>= 8
      }
      if carry > 0 { littleEndian.append(UInt8(carry)) }
    }
    let bytes = Bytes(littleEndian.reversed())
    let payload = bytes.slice(upTo: bytes.count - 4)
    let checksum = HashFunction.sha256.hash(HashFunction.sha256.hash(payload)).slice(upTo: 4)
    return !payload.isEmpty && bytes.hasSuffix(checksum) ? payload : nil
  }

  /// Returns whether `word` is valid Bech32 (BIP-173) with the prefix `nsec` of a Nostr private key (NIP-19).
  private static func isNostrKey(_ word: Bytes) -> Bool {
    guard word.hasPrefix("nsec1") else { return false }
    let prefix = word.prefix(4).map(Int.init)
    let data = word.dropFirst(5).compactMap(bech32.firstIndex(of:))
    let generators = [0x3B6A_57B2, 0x2650_8E6D, 0x1EA1_19FA, 0x3D42_33DD, 0x2A14_62B3]
    let expanded: [Int] = prefix.map { $0 >> 5 } + [0] + prefix.map { $0 & 31 }
    var remainder = 1
    for value in expanded + data {
      let top = remainder >> 25
      remainder = (remainder & 0x1FF_FFFF) << 5 ^ value
      for (bit, generator) in generators.enumerated() where top >> bit & 1 == 1 { remainder ^= generator }
    }
    return data.count == word.count - 5 && remainder == 1
  }
}
