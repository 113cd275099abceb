/// Bounds on untrusted input. Past one, the file is a gap. `docs/limits.md` lists them for users.
package enum Limits {
  /// The most that is read into memory in one piece. Databases and the raw pass stream.
  package static let loadedBytes: Int = 256 << 20
  /// The most text that is parsed in one piece. A larger document is read in parts.
  package static let parsedBytes: Int = 16 << 20
  /// One string or row of a document that is read in parts.
  package static let valueBytes: Int = 64 << 20
  /// What may be decoded for any file, and on top of that for each of its bytes.
  package static let decodedBytes: (base: Int, perByte: Int) = (768 << 20, 16)
  /// Different findings in one file.
  package static let findings: Int = 200_000
  /// Values in one binary document. One of a single byte takes 32 in memory.
  package static let values: Int = 4_000_000
  /// Containers inside containers, within one document.
  package static let nesting: Int = 256
  /// Encodings around a value.
  package static let wrappings: Int = 24
  /// What a compressed stream may expand to where it has to be held in memory.
  package static let expandedBytes: Int = 256 << 20
  package static let pixels: Int = 50_000_000
  /// The pictures and scanned pages of one container that are read. More are a gap.
  package static let pictures: Int = 1000
}
