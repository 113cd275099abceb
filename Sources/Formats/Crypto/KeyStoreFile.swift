internal import CCrypto
import ResidueModel

/// Whether a PKCS #12 file (`.p12`, `.pfx`) exposes a private key. Only the empty password is tried.
package enum KeyStoreFile {
  /// The file holds a private key that can be read without a password.
  case unprotectedKey
  /// The file needs a password, so its contents are unknown.
  case passwordProtected

  /// The object ids of PKCS #12's `keyBag` and, below, of its encrypted form, `pkcs8ShroudedKeyBag`.
  private static let keyBag: Bytes = .init([0x2A, 0x86, 0x48, 0x86, 0xF7, 0x0D, 1, 0x0C, 0x0A, 1, 1])
  private static let shroudedKeyBag: Bytes = .init(keyBag.dropLast() + [2])
  private static let maxIterations: Int = 1_000_000

  /// Classifies a file. Fails if it is not PKCS #12, or if it has no password and holds only certificates.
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
      self = .unprotectedKey
    } else if !Self.hasNoPassword(parsed) {
      self = .passwordProtected
    } else if bytes.find(Self.shroudedKeyBag) != nil {
      self = .unprotectedKey
    } else {
      return nil
    }
  }

  /// Returns whether the file's MAC verifies without a password. Both an empty and a null password are tried,
  /// because tools disagree on which of them means "no password".
  private static func hasNoPassword(_ file: OpaquePointer) -> Bool {
    var iterations: UnsafePointer<ASN1_INTEGER>?
    PKCS12_get0_mac(nil, nil, nil, &iterations, file)
    guard (0...maxIterations).contains(ASN1_INTEGER_get(iterations)) else { return false }
    return PKCS12_verify_mac(file, "", 0) == 1 || PKCS12_verify_mac(file, nil, 0) == 1
  }
}
