import ResidueModel

/// A range of a path or key that could reveal a value. In `users/jo@example.org.json`, the e-mail address is
/// a disclosure.
package struct Disclosure {
  package enum Kind: Sendable {
    /// A found value or a canary, written literally, in base64 or as a hash.
    case value
    /// A found value with other separators or in hex, or any e-mail address, phone number or long number.
    case respelling
    /// The name of a Wi-Fi network, which public databases map to a street address.
    case network
    /// Text that looks like a token, coordinates or an account number, although no rule reported it.
    case pattern
    /// A key, folder or file whose whole name is a word that the user wrote, such as a search term.
    case word
  }

  /// A reason to print a disclosure without masking it.
  package enum Exemption: Sendable {
    /// The found value is a word within a Core Data name, like `STUDENT` in `ZSTUDENTUSER`, or a word of the
    /// app's own id.
    case programmersName
    /// The found value is a common word inside a longer name, like `support` in `supportTickets`. A reader
    /// could guess the masked word from the rest of the name, so a mask would reveal what was found.
    case ordinaryWord
    /// The range is in a folder name that iOS chose, such as `Application Support`.
    case systemFolder
  }

  package let range: Range<Int>
  package let kind: Kind
  /// The reason why the range is printed. Nil if the range is masked.
  package var exemption: Exemption?
}
