extension Bitmap {
  package func scaled(by factor: Double) -> Bitmap {
    resized(width: max(Int(Double(width) * factor), 1), height: max(Int(Double(height) * factor), 1))
  }

  /// Averages when it shrinks and interpolates when it grows.
  func resized(width newWidth: Int, height newHeight: Int) -> Bitmap {
    if (newWidth, newHeight) == (width, height) { return self }
    return transposed(stretchingRowsTo: newWidth).transposed(stretchingRowsTo: newHeight)
  }

  private func transposed(stretchingRowsTo length: Int) -> Bitmap {
    let step = Double(width) / Double(length)
    let reach = max(step, 1) / 2
    return Bitmap(width: height, height: length, channels: channels) { output in
      read { input in
        for position in 0..<length {
          let centre = (Double(position) + 0.5) * step
          let (from, to) = (max(centre - reach, 0), min(centre + reach, Double(width)))
          let covered = Int(from)..<Int(to.rounded(.up))
          let weights = covered.map { (min(to, Double($0 + 1)) - max(from, Double($0))) / (to - from) }
          let (first, count) = (covered.lowerBound, weights.count)
          repeating(height * channels) { index in
            let source = input + (index / channels * width + first) * channels + index % channels
            var sum = 0.5
            repeating(count) { sum += weights[$0] * Double(source[$0 * channels]) }
            output[position * height * channels + index] = UInt8(sum)
          }
        }
      }
    }
  }
}
