import ResidueEssentials
import ResidueModel

/// Decodes Realm's dates, floating-point numbers, decimals and identifiers.
enum RealmScalar {
  static func date(_ seconds: Value, _ nanoseconds: Value) -> Value {
    guard let seconds = seconds.int else { return .null }
    return .date(
      Double(seconds) - Date.timeIntervalBetween1970AndReferenceDate + Double(nanoseconds.int ?? 0) / 1e9)
  }

  /// Decodes a float or a double. Realm stores null as NaN.
  static func real(_ cell: Bytes) throws(FormatError) -> Value {
    let number =
      cell.count == 4
      ? Double(Float(bitPattern: try cell.littleEndian(UInt32.self, at: 0, for: "Realm number")))
      : Double(bitPattern: try cell.littleEndian(UInt64.self, at: 0, for: "Realm number"))
    return number.isNaN ? .null : .real(number)
  }

  /// Decodes an IEEE 754 decimal with a binary coefficient, in 4, 8 or 16 bytes. An empty cell gives null. A
  /// value with a zero exponent is returned as an exact integer.
  static func decimal(_ cell: Bytes) -> Value {
    guard let (exponentBits, bias) = [4: (8, 101), 8: (10, 398), 16: (14, 6176)][cell.count] else {
      return .null
    }
    func bits(_ range: Range<Int>) -> [Int] { range.reversed().map { Int(cell[$0 / 8]) >> ($0 % 8) & 1 } }
    let sign = cell.count * 8 - 1
    guard bits(sign - 4..<sign) != [1, 1, 1, 1] else { return .null }
    // If both bits after the sign are set, the exponent starts two bits lower and the coefficient has an
    // implied prefix of `100`.
    let isLong = bits(sign - 2..<sign) == [1, 1]
    let low = sign - exponentBits - (isLong ? 2 : 0)
    let exponent = bits(low..<low + exponentBits).reduce(0) { $0 * 2 + $1 } - bias
    let digits = ((isLong ? [1, 0, 0] : []) + bits(0..<low)).drop { $0 == 0 }
    let factor = cell[cell.count - 1] < 0x80 ? 1 : -1
    if exponent == 0, digits.count < 64 { return .integer(Int64(factor * digits.reduce(0) { $0 * 2 + $1 })) }
    return .real(Double(factor) * digits.reduce(0.0) { $0 * 2 + Double($1) } * pow(10, Double(exponent)))
  }

  /// Formats an ObjectId as hex, or a UUID as hex with dashes.
  static func identifier(_ bytes: Bytes) -> Value {
    guard bytes.count == 16 else { return .string(bytes.hex) }
    return .string([0..<4, 4..<6, 6..<8, 8..<10, 10..<16].map { bytes.slice($0).hex }.joined(separator: "-"))
  }
}
