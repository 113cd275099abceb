import ResidueModel

/// Decodes ASCII85, the text encoding that some PDF writers apply to their streams.
package enum ASCII85 {
  /// Decodes `text`, skipping white space and stopping at `~` or any other character outside the alphabet.
  package static func decode(_ text: Bytes) -> Bytes {
    var output: [UInt8] = []
    var group: [UInt8] = []
    func flush() {
      guard group.count > 1 else { return }
      let padded = group + repeatElement(84, count: 5 - group.count)
      let word = padded.reduce(UInt32(0)) { $0 &* 85 &+ UInt32($1) }
      output += withUnsafeBytes(of: word.bigEndian) { Array($0.prefix(group.count - 1)) }
      group.removeAll(keepingCapacity: true)
    }
    for character in text where !character.isSpace {
      if character.is("z"), group.isEmpty {
        output += [0, 0, 0, 0]
        continue
      }
      guard character &- 33 < 85 else { break }
      group.append(character - 33)
      if group.count == 5 { flush() }
    }
    flush()
    return Bytes(output)
  }
}
