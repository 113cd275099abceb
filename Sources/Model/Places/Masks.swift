/// What is taken out of a path or a key before it is printed and fingerprinted.
package struct Masks: OptionSet, Hashable, Sendable {
  package let rawValue: UInt8

  package init(rawValue: UInt8) { self.rawValue = rawValue }

  /// Found values and canaries as they stand, escaped, in base64 or hashed.
  package static let values: Masks = .init(rawValue: 1)
  /// The same with other separators or in hex, and any e-mail address or long number.
  package static let respellings: Masks = .init(rawValue: 2)
  /// The names of Wi-Fi networks, which give a position away.
  package static let networks: Masks = .init(rawValue: 4)
  /// A found word even where it is plainly the programmer's: within `ZSTUDENTUSER`, or the app's own name.
  package static let wordsOfTheCode: Masks = .init(rawValue: 8)

  package static let standard: Masks = [.values, .respellings, .networks]
  package static let all: Masks = standard.union(.wordsOfTheCode)
}
