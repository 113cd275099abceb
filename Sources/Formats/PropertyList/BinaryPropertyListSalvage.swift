import ResidueModel

/// Rebuilds the offset table of a truncated binary property list.
///
/// Writers store the objects in index order, root first, so reading them in sequence recovers the table. Only
/// the size of a reference has to be guessed.
enum BinaryPropertyListSalvage {
  static func layout(of bytes: Bytes) -> BinaryPropertyList.Layout {
    // Tries the smallest reference size first. A size that is too small yields no objects: read bytewise, the
    // reference `00 01` starts with 0, which is the root and cannot be a child.
    [1, 2, 4].lazy.map { scanObjects(bytes, referenceSize: $0) }.first { !$0.offsets.isEmpty }
      ?? BinaryPropertyList.Layout(offsets: [], referenceSize: 1, root: 0)
  }

  private static func scanObjects(_ bytes: Bytes, referenceSize: Int) -> BinaryPropertyList.Layout {
    var offsets: [Int] = []
    var reader = ByteReader(bytes.slice(from: 8))
    var highestReference: UInt64 = 0
    // Every object but the root is referenced by an earlier one, so the scan ends after the object with the
    // highest index referenced so far.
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
