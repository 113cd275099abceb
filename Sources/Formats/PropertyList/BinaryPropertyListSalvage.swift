import ResidueModel

/// Rebuilds the offset table of a binary property list that has lost its end.
///
/// Writers lay the objects out in the order of their numbers, root first, so walking them recovers
/// the table. Only the size of a reference has to be guessed.
enum BinaryPropertyListSalvage {
  static func layout(of bytes: Bytes) -> BinaryPropertyList.Layout {
    // Too small a size reads the high byte of the root's first reference as a reference to the root.
    [1, 2, 4].lazy.map { walk(bytes, referenceSize: $0) }.first { !$0.offsets.isEmpty }
      ?? BinaryPropertyList.Layout(offsets: [], referenceSize: 1, root: 0)
  }

  private static func walk(_ bytes: Bytes, referenceSize: Int) -> BinaryPropertyList.Layout {
    var offsets: [Int] = []
    var reader = ByteReader(bytes.slice(from: 8))
    var highestReference: UInt64 = 0
    // Every object but the root is named by an earlier one; what follows the last is the offset table.
    while offsets.count <= highestReference {
      let offset = reader.offset + 8
      guard let (marker, body) = try? BinaryPropertyList.object(in: &reader, referenceSize: referenceSize)
      else { break }
      if marker >= 0xA0 {
        let references = stride(from: 0, to: body.count, by: referenceSize).map {
          BinaryPropertyList.unsigned(body, at: $0, size: referenceSize)
        }
        guard !references.contains(0) else { break }
        highestReference = max(highestReference, references.max() ?? 0)
      }
      offsets.append(offset)
    }
    return BinaryPropertyList.Layout(offsets: offsets, referenceSize: referenceSize, root: 0)
  }
}
