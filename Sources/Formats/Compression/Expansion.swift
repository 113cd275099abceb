import ResidueModel

/// The result of decompressing a stream into memory. If the stream is damaged or exceeds the size limit,
/// `bytes` holds the output up to that point.
package struct Expansion {
  package enum Ending { case complete, damaged, pastLimit }

  package let bytes: Bytes
  /// The number of input bytes that were read.
  package let consumed: Int
  package let ending: Ending

  package init(bytes: Bytes, consumed: Int, ending: Ending) {
    self.bytes = bytes
    self.consumed = consumed
    self.ending = ending
  }
}
