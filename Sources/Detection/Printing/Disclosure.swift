import ResidueModel

/// A stretch of a name that may give a value away. In `users/jo@example.org.json` it is the address.
package struct Disclosure {
  package enum Kind: Sendable {
    /// A found value or a canary as it stands, in base64 or hashed.
    case value
    /// A found value with other separators or in hex, or any e-mail address, phone number or long number.
    case respelling
    /// The name of a Wi-Fi network, which public maps turn into an address.
    case network
    /// Text that looks like a token, a position or an account's number, although no rule reported it.
    case pattern
    /// A whole key, folder or file that is named after a word which the user wrote.
    case word
  }

  /// Why the stretch is printed all the same.
  package enum Exemption: Sendable {
    /// The word is part of a Core Data name such as `ZSTUDENTUSER`, or of the app's own id.
    case programmersName
    /// The word is an ordinary one within a longer name, as `support` is in `supportTickets`. A mask there would
    /// tell the reader which word was found.
    case ordinaryWord
    /// iOS names the folder, as it does `Application Support`.
    case systemFolder
  }

  package let range: Range<Int>
  package let kind: Kind
  package var exemption: Exemption?
}
