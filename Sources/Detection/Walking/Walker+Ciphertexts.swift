import ResidueFormats
import ResidueModel

extension Walker {
  private static let mostRemembered: Int = 1 << 16

  /// Decrypts `bytes` with the file's known keys, and returns the matches in the plaintext. If no key works,
  /// returns nil, and queues a value that looks encrypted for the key search.
  func decryptAndWalk(ciphertext bytes: Bytes, _ context: Context) -> [Match]? {
    guard !context.isPassage, !context.isFragment, context.isCounted, Decryptors.mayBeCiphertext(bytes),
      !Unwrapping.hasSignature(bytes)
    else { return nil }
    if let keys, case let whole = joinedWithNeighbours(bytes),
      case (let format, .value(let plain))? = keys.open(Decryptors.all(for: whole))
    {
      ciphertexts.recordWithoutBytes(describe(ciphertext: whole), as: .opened)
      // Successful decryption confirms the decoding, even if the base64 around the value was only a guess.
      return descend(
        through: LayerFormat(format), cost: plain.count, context.with { $0.isGuess = context.isRemnant }
      ) { walkBytes(plain, isText: false, $0) }
    }
    // Reading the location keeps a value out of ``CleanValueCache``. So a value is queued only the first time
    // it is seen, and its repeats return here, before that read.
    guard case let hash = bytes.quickHash(), !seenCiphertexts.contains(hash) else { return nil }
    if seenCiphertexts.count < Self.mostRemembered { seenCiphertexts.insert(hash) }
    guard !locator.isInHTTP(context) else { return nil }
    let whole = joinedWithNeighbours(bytes)
    ciphertexts.offer(describe(ciphertext: whole), bytes: isTopLevelFile(context) ? nil : whole)
    return nil
  }

  /// Returns `bytes` combined with the nonce and tag from sibling fields, or unchanged if there is no nonce.
  private func joinedWithNeighbours(_ bytes: Bytes) -> Bytes {
    guard let group = position.groups.last, group.depth.moves + 1 == position.depth.moves else {
      return bytes
    }
    return SplitCiphertext.sealedBox(bytes, among: group.values.members(upTo: 32)) ?? bytes
  }

  private func describe(ciphertext bytes: Bytes) -> Ciphertext {
    let keyPath = locator.keyPath
    return Ciphertext(
      size: bytes.count, head: bytes,
      names: locator.identity + keyPath.filter { $0.kind != .index }.map(\.text),
      keyPath: keyPath, fileName: String(position.filePath().split(separator: "/").last ?? ""))
  }
}
