/// A condition that selects the files that a ``Carver`` reads, by path, by content or by both.
///
/// For example, `.magic("TCKT").at("Tickets/*")` selects the files in a `Tickets` folder that start with
/// `TCKT`.
public struct Claim: Sendable {
  /// The number of bytes at the start of a file that a content test receives.
  package static let headSize: Int = 8192

  package let glob: PathGlob?
  package let test: (@Sendable (_ head: Bytes, _ size: Int) -> Bool)?
  package var skipsBundles: Bool = false
  /// The suffix of a companion file that must exist, or nil if none is required.
  package var companion: String?

  /// Selects files whose path ends with `pattern`, such as `Library/Preferences/*.plist`. Whole components
  /// are compared. `*` matches any characters within a name, and `**` matches any number of folders.
  public static func path(_ pattern: String) -> Claim { Claim(glob: PathGlob(pattern), test: nil) }

  /// Selects files that have `signature` at `offset`, whatever their name.
  public static func magic(_ signature: Bytes, at offset: Int = 0) -> Claim {
    content { head, _ in head.has(signature, at: offset) }
  }

  /// Selects files whose first bytes and size pass `test`. The test runs on every file, so it must be fast.
  package static func content(_ test: @escaping @Sendable (_ head: Bytes, _ size: Int) -> Bool) -> Claim {
    Claim(glob: nil, test: test)
  }

  /// Selects files that start with only zeros, as a file does if its content was never flushed to disk.
  package static let zeros: Claim = .content { head, _ in head.isAllZero }

  /// Restricts a content claim, such as ``magic(_:at:)``, to files whose path ends with `pattern`.
  public func at(_ pattern: String) -> Claim {
    Claim(glob: PathGlob(pattern), test: test, skipsBundles: skipsBundles, companion: companion)
  }

  /// This claim, restricted to files that are not inside a folder named like an app bundle.
  package var outsideBundles: Claim {
    Claim(glob: glob, test: test, skipsBundles: true, companion: companion)
  }

  /// Restricts the claim to files that have a companion file with `suffix`.
  package func accompanied(by suffix: String) -> Claim {
    Claim(glob: glob, test: test, skipsBundles: skipsBundles, companion: suffix)
  }

  package func matches(path: [Bytes], head: Bytes, size: Int) -> Bool {
    glob?.matches(path) != false && test?(head, size) != false
      && !(skipsBundles && path.dropLast().contains(where: \.looksLikeBundleName))
  }
}
