import ResidueFormats

extension CiphertextLocations {
  /// Lists the locations of encrypted-looking data in the selected apps' files, so that a diff can compare
  /// them. `app` returns the id of a file's container as the report prints it.
  static func all(
    in results: [FileResult], plan: WorkPlan, printer: Printer, app: (FileID) -> Printable<String>?
  )
    -> [CiphertextLocations]
  {
    var entries: [CiphertextLocations] = []
    var positions: [CiphertextLocations: Int] = [:]
    for result in results where plan.scope.includes(plan.container(of: result.file)) {
      guard case let ciphertexts = result.ciphertextsOutsideKeychain, !ciphertexts.isEmpty else { continue }
      let path = printer.text(plan.path(of: result.file))
      let template = path.map { LocationTemplate.of($0) }
      for ciphertext in ciphertexts {
        let kind = CiphertextLocations(
          app: app(result.file), path: template, opened: ciphertext.state == .opened,
          mayBeDigests: ciphertext.mayBeDigest, places: [])
        let position = positions[kind] ?? entries.count
        if positions.updateValue(position, forKey: kind) == nil {
          entries.append(kind)
          entries[position].$path = path
        }
        let hash = location(of: ciphertext, printer)
        if !entries[position].places.contains(hash) { entries[position].places.append(hash) }
      }
    }
    return entries
  }

  /// Returns a one-byte hash of the ciphertext's masked key path. Returns `wholeFile` if it has no key path,
  /// and `unlisted` if it stands for values that did not fit in the key search's queue.
  private static func location(of ciphertext: Ciphertext, _ printer: Printer) -> String {
    guard !ciphertext.names.isEmpty else { return wholeFile }
    guard ciphertext.state != .overLimit else { return unlisted }
    let name = printer.location(ciphertext.names.map(LocationStep.key)).wrappedValue
    return HashFunction.sha256.hash(
      Bytes(utf8: LocationTemplate.of(LocationTemplate.replacingMasksWithIDs(name)))
    ).slice(
      upTo: 1
    ).hex
  }
}

extension FileResult {
  /// The file's ciphertexts whose key is not known to be in the Keychain. Of those that were queued for the
  /// key search but not decrypted, only the first in each column is kept. A store that could not be decrypted
  /// counts as one ciphertext.
  fileprivate var ciphertextsOutsideKeychain: [Ciphertext] {
    if status == .encrypted, keys == nil { return keyIn == nil ? [Ciphertext(size: size)] : [] }
    let sealed = Set(sealedValues)
    var columns: Set<String> = []
    return ciphertexts.filter { ciphertext in
      // A value about as short as a binary UUID can only be a ciphertext if it is one 16-byte AES block.
      ciphertext.state != .representedByOthers && (!ciphertext.hasSizeOfID || ciphertext.size == 16)
        && ciphertext.bytes.map(sealed.contains) != true
        && (ciphertext.state != .queued || columns.insert(ciphertext.column).inserted)
    }
  }
}
