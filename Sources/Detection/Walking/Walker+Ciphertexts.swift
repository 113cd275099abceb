import ResidueFormats
import ResidueModel

/// A value or a file that looks encrypted, set aside for the key search.
package struct Ciphertext: Codable, Sendable {
  /// Nil where it is the file itself.
  package let bytes: Bytes?
  /// Equal for the rows of one column.
  package let column: String
  package let keyPath: [Step]
}

extension Walker {
  /// A column has one key, so a few of its rows stand for it.
  private static let mostCiphertexts: (inColumn: Int, inFile: Int, bytes: Int) = (8, 512, 1 << 20)
  private static let mostRemembered: Int = 1 << 16

  /// Nil unless a key that the search has found opens the value.
  func walk(ciphertext bytes: Bytes, _ context: Context) -> [Match]? {
    guard !context.isPassage, !context.isFragment, context.isCounted, unlock != nil || !context.isRemnant,
      Locks.mayBeCiphertext(bytes),
      !Unwrapping.hasSignature(bytes)
    else { return nil }
    if let (format, plain) = unlock?(bytes) {
      // It is as sure as its key, though base64 around it was a guess.
      return descend(
        through: Format(format), cost: plain.count, context.with { $0.isGuess = context.isRemnant }
      ) { walk(plain, isText: false, $0) }
    }
    // Only a first sight asks for the place, so that the value's repeats can be passed over.
    guard case let hash = bytes.quickHash(), !seenCiphertexts.contains(hash) else { return nil }
    if seenCiphertexts.count < Self.mostRemembered { seenCiphertexts.insert(hash) }
    let keyPath = locator.keyPath
    let (limits, isFile) = (
      Self.mostCiphertexts, context.isFile && context.depth == 0 && position.record == nil
    )
    guard ciphertexts.count < limits.inFile,
      ciphertexts.reduce(0, { $0 + ($1.bytes?.count ?? 0) }) < limits.bytes, !locator.isInHTTP(context),
      case let column = (locator.identity.first ?? "")
        + PlaceTemplate.of(keyPath.last { $0.kind != .index }?.text ?? ""),
      ciphertexts.count(where: { $0.column == column }) < limits.inColumn
    else { return nil }
    ciphertexts.append(Ciphertext(bytes: isFile ? nil : bytes.detached, column: column, keyPath: keyPath))
    return nil
  }
}
