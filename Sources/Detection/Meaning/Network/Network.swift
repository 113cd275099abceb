import ResidueModel

/// The neural network that classifies columns. `scripts/judge_training/network.py` is the same model in
/// floating point.
///
/// Each token has a vector, and a phrase's vector is the weighted sum of its tokens. The phrases in each role
/// are max-pooled, so neither their order nor their number matters. Three dense layers then produce the
/// scores.
///
/// All arithmetic is fixed-point, in 128ths, so that every platform produces the same report. The loops are
/// simple so that the compiler vectorises them and a debug build runs them tolerably fast.
struct Network: Sendable {
  /// The first layer's sums, before its bias is added. A table's sums are computed once and shared by its
  /// columns.
  typealias Sums = [Int32]

  private struct Layer: Sendable {
    /// The weights in 1024ths, with one row per output, so that the inner loop can use SIMD multiply-add.
    let weights: [Int16]
    let biases: [Int16]

    /// Parses a layer. Each line has the weights of one input, and the last line has the biases. A number is
    /// two digits of base 64, from `0` to `o`.
    init(_ lines: Bytes) {
      func number(in line: Bytes, at offset: Int) -> Int16 {
        let high: Int16 = Int16(line[offset]) - 48
        let low: Int16 = Int16(line[offset + 1]) - 48
        return high * 64 + low - 2048
      }
      let rows: [[Int16]] = lines.parts(separatedBy: "\n").map { line in
        (0..<line.count / 2).map { number(in: line, at: 2 * $0) }
      }
      biases = rows.last ?? []
      weights = (0..<biases.count).flatMap { output in rows.dropLast().map { $0[output] } }
    }

    func add(_ inputs: [Int16], to sums: inout Sums) {
      precondition(weights.count == inputs.count * sums.count, "The weights are of another network.")
      // Most inputs are zero, because a table and a column each have features in only some roles. Skip the
      // zeros at both ends.
      guard let first = inputs.firstIndex(where: { $0 != 0 }), let last = inputs.lastIndex(where: { $0 != 0 })
      else { return }
      let start = first & ~15
      let end = min((last + 16) & ~15, inputs.count)
      weights.withUnsafeBufferPointer { weights in
        inputs.withUnsafeBufferPointer { buffer in
          guard let inputs = buffer.baseAddress, var row = weights.baseAddress else { return }
          for output in sums.indices {
            var sum: Int32 = 0
            var index = start
            while index < end {
              sum &+= Int32(truncatingIfNeeded: inputs[index]) &* Int32(truncatingIfNeeded: row[index])
              index &+= 1
            }
            sums[output] &+= sum
            row += buffer.count
          }
        }
      }
    }

    func outputs(_ sums: Sums, atLeast floor: Int32 = 0) -> [Int16] {
      zip(sums, biases).map { Int16(min(max(($0 &+ Int32($1) << 7) >> 10, floor), Network.largest)) }
    }

    func outputs(for inputs: [Int16], atLeast floor: Int32 = 0) -> [Int16] {
      var sums = Sums(repeating: 0, count: biases.count)
      add(inputs, to: &sums)
      return outputs(sums, atLeast: floor)
    }
  }

  static let trained: Network = .init()

  private static let vectorLength: Int = 48
  /// The limit on every activation, which keeps the sums from overflowing.
  private static let largest: Int32 = 2047

  private let first: Layer = .init(Weights.first)
  private let second: Layer = .init(Weights.second)
  private let last: Layer = .init(Weights.last)

  /// Returns the vector of a phrase. Tokens that did not occur in training are ignored.
  func vector(of tokens: [Phrase.Token]) -> [Int16] {
    var sums = Sums(repeating: 0, count: Self.vectorLength)
    sums.withUnsafeMutableBufferPointer { sums in
      // The vectors are read in place from the executable, so that they cost nothing at start-up.
      Weights.vectors.withBuffer { text in
        guard let text = text.baseAddress, let sums = sums.baseAddress else { return }
        for token in tokens {
          guard let line = Self.line(of: token.key) else { continue }
          let digits = text + line &* (Self.vectorLength &+ 1)
          let weight = Int32(truncatingIfNeeded: token.weight)
          var index = 0
          while index < Self.vectorLength {
            // Each character encodes one number in 32nds, with `Q` as zero.
            sums[index] &+= (Int32(truncatingIfNeeded: digits[index]) &- 81) &* weight
            index &+= 1
          }
        }
      }
    }
    return sums.map { Int16(min(max($0 >> 3, 0), Self.largest)) }
  }

  /// Returns the first layer's sums for `features`, added to `start`. A column's features are added to its
  /// table's sums in this way. The two must have no role in common, since each role is max-pooled.
  func sums(of features: [Feature], addedTo start: Sums? = nil) -> Sums {
    var pooled = [Int16](repeating: 0, count: Feature.Role.allCases.count * Self.vectorLength)
    pooled.withUnsafeMutableBufferPointer { pooled in
      for feature in features {
        feature.phrase.vector.withUnsafeBufferPointer { vector in
          guard let pool = pooled.baseAddress?.advanced(by: feature.role.rawValue * Self.vectorLength),
            let vector = vector.baseAddress
          else { return }
          var index = 0
          while index < Self.vectorLength {
            pool[index] = pool[index] < vector[index] ? vector[index] : pool[index]
            index &+= 1
          }
        }
      }
    }
    var sums = start ?? Sums(repeating: 0, count: first.biases.count)
    first.add(pooled, to: &sums)
    return sums
  }

  func scores(for sums: Sums) -> Scores {
    Scores(last.outputs(for: second.outputs(for: first.outputs(sums)), atLeast: -Self.largest))
  }

  /// Returns the line of `Weights.vectors` that holds a token's vector, or nil for an unknown token. The
  /// tokens' hashes are sorted and evenly distributed, so this uses interpolation search.
  private static func line(of key: UInt32) -> Int? {
    func rank(of key: UInt32) -> Int {
      let digits = Int(truncatingIfNeeded: key &- 0x3030_3030)
      return (digits >> 24) << 18 | (digits >> 16 & 63) << 12 | (digits >> 8 & 63) << 6 | digits & 63
    }
    return Weights.keys.withBuffer { keys in
      let count = keys.count / 4
      let wanted = rank(of: key)
      var low = 0
      var high = count
      var middle = (wanted &* count) >> 24
      while low < high {
        let found = UnsafeRawBufferPointer(keys).loadUnaligned(fromByteOffset: middle &* 4, as: UInt32.self)
          .bigEndian
        if found == key { return middle }
        if found < key { low = middle &+ 1 } else { high = middle }
        middle = min(max(middle &+ ((wanted &- rank(of: found)) &* count) >> 24, low), high &- 1)
      }
      return nil
    }
  }
}
