internal import CCrypto
import ResidueModel

/// What a PKCS #12 file (`.p12`, `.pfx`) gives away. No password is tried: it either has none, or is locked.
package enum KeyStoreFile {
  case openKey
  case locked

  /// The object ids of a bag for a key, and for an encrypted one.
  private static let keyBag: Bytes = .init([0x2A, 0x86, 0x48, 0x86, 0xF7, 0x0D, 1, 0x0C, 0x0A, 1, 1])
  private static let shroudedKeyBag: Bytes = .init(keyBag.dropLast() + [2])
  private static let mostIterations: Int = 1_000_000

  /// Nil for anything else, and for one that holds only certificates.
  package init?(_ bytes: Bytes) {
    guard bytes.count >= 64, bytes[0] == 0x30, bytes.slice(upTo: 10).find("\u{2}\u{1}\u{3}0") != nil else {
      return nil
    }
    let parsed = bytes.withBuffer { buffer in
      var next = buffer.baseAddress
      return d2i_PKCS12(nil, &next, buffer.count)
    }
    defer {
      PKCS12_free(parsed)
      ERR_clear_error()
    }
    guard let parsed else { return nil }
    if bytes.find(Self.keyBag) != nil {
      self = .openKey
    } else if !Self.hasNoPassword(parsed) {
      self = .locked
    } else if bytes.find(Self.shroudedKeyBag) != nil {
      self = .openKey
    } else {
      return nil
    }
  }

  /// Writers disagree on whether no password is an empty one.
  private static func hasNoPassword(_ file: OpaquePointer) -> Bool {
    var iterations: UnsafePointer<ASN1_INTEGER>?
    PKCS12_get0_mac(nil, nil, nil, &iterations, file)
    guard (0...mostIterations).contains(ASN1_INTEGER_get(iterations)) else { return false }
    return PKCS12_verify_mac(file, "", 0) == 1 || PKCS12_verify_mac(file, nil, 0) == 1
  }
}
