/// One of ASTC's ranges of stored numbers, with the table that converts them to colour values or weights.
struct Quantization {
  let sequence: IntegerSequence
  /// The colour value or weight for each stored number.
  let lookupTable: [Int]

  /// The ranges for colour values (0 to 255), finest first. Colours use only ranges of 6 levels or more.
  static let colours: [Quantization] = IntegerSequence.all.filter { $0.levels >= 6 }.reversed().map { range in
    Quantization(
      sequence: range, lookupTable: (0..<range.levels).map { widen($0, in: range, to: 8, by: colourScales) })
  }

  /// The ranges for weights (0 to 64), in the order in which block modes number them.
  static let weights: [Quantization] = IntegerSequence.all.filter { $0.levels <= 32 }.map { range in
    let bareDigits: [Int: [Int]] = [3: [0, 32, 63], 5: [0, 16, 32, 47, 63]]
    let widened =
      bareDigits[range.levels] ?? (0..<range.levels).map { widen($0, in: range, to: 6, by: weightScales) }
    return Quantization(sequence: range, lookupTable: widened.map { $0 > 32 ? $0 + 1 : $0 })
  }

  /// ASTC's unquantisation constants for a range with a trit or quint, which `factor` multiplies. `layout` is
  /// a binary number to add, in which `b` stands for bit 1 of the stored number, `c` for bit 2, and so on.
  private typealias Scale = (factor: Int, layout: String)

  private static let colourScales: [Int: Scale] = [
    6: (204, ""), 10: (113, ""), 12: (93, "b000b0bb0"), 20: (54, "b0000bb00"), 24: (44, "cb000cbcb"),
    40: (26, "cb0000cbc"), 48: (22, "dcb000dcb"), 80: (13, "dcb0000dc"), 96: (11, "edcb000ed"),
    160: (6, "edcb0000e"), 192: (5, "fedcb000f"),
  ]
  private static let weightScales: [Int: Scale] = [
    6: (50, ""), 10: (28, ""), 12: (23, "b000b0b"), 20: (13, "b0000b0"), 24: (11, "cb000cb"),
  ]

  /// Scales a stored number up to `width` bits, as the ASTC specification's unquantisation does.
  private static func widen(_ number: Int, in range: IntegerSequence, to width: Int, by scales: [Int: Scale])
    -> Int
  {
    guard let scale = scales[range.levels] else {
      // A range without a leading digit is widened by repeating its bits until they fill the width.
      return stride(from: width - range.plainBits, to: -range.plainBits, by: -range.plainBits)
        .reduce(0) { $0 | number << $1 }
    }
    let spread = scale.layout.utf8.reduce(0) { (spread: Int, letter: UInt8) in
      spread << 1 | (letter == UInt8(ascii: "0") ? 0 : number.bits(Int(letter - UInt8(ascii: "a"))))
    }
    // If the lowest bit is set, the result is mirrored into the upper half of the range.
    let mirror = number.bits(0) == 1 ? (2 << width) - 1 : 0
    let scaled = (number >> range.plainBits) * scale.factor + spread
    return (mirror & 1 << (width - 1)) | (scaled ^ mirror) >> 2
  }
}
