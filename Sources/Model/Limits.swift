/// Limits on untrusted input. A file that a limit keeps from being read in full is reported as a gap.
/// `docs/limits.md` lists the limits for users.
package enum Limits {
  /// The most bytes that are loaded into memory at once. Databases and the search of raw bytes are streamed,
  /// so this does not limit their size.
  package static let loadedBytes: Int = 256 << 20
  /// The most bytes of text that are parsed at once. A larger document is parsed in pieces.
  package static let parsedBytes: Int = 16 << 20
  /// The largest single string or row in a document that is parsed in pieces.
  package static let valueBytes: Int = 64 << 20
  /// The total bytes that may be decoded from one file: `base`, plus `perByte` times the file's size.
  package static let decodedBytes: (base: Int, perByte: Int) = (768 << 20, 16)
  /// The most distinct findings in one file.
  package static let findings: Int = 200_000
  /// The most values in one binary document. A value of one byte on disk takes 32 bytes in memory.
  package static let values: Int = 4_000_000
  /// The deepest nesting of lists and maps in one document.
  package static let nesting: Int = 256
  /// The most layers of encoding, such as base64 or gzip, that are decoded around one value.
  package static let wrappings: Int = 24
  /// The largest output of a compressed stream that has to be held in memory.
  package static let expandedBytes: Int = 256 << 20
  /// The most pixels in one picture.
  package static let pixels: Int = 50_000_000
  /// The most pictures and scanned pages that are read in one container. Any more are reported as a gap.
  package static let pictures: Int = 1000
}
