extension Bitmap {
  package func scaled(by factor: Double) -> Bitmap {
    resized(width: max(Int(Double(width) * factor), 1), height: max(Int(Double(height) * factor), 1))
  }

  /// Halves the width and height of a grey picture until it has at most `pixels` pixels.
  package func halved(toAtMost pixels: Int) -> Bitmap {
    guard area > pixels, shortSide >= 2 else { return self }
    let half = width / 2
    return Bitmap(width: half, height: height / 2) { output in
      withSamples { input in
        repeating(height / 2) { y in
          let upper = input + y * 2 * width
          let lower = upper + width
          repeating(half) { x in
            let top = Int(upper[x * 2]) + Int(upper[x * 2 + 1])
            let bottom = Int(lower[x * 2]) + Int(lower[x * 2 + 1])
            output[y * half + x] = UInt8(truncatingIfNeeded: (top + bottom) / 4)
          }
        }
      }
    }.halved(toAtMost: pixels)
  }

  /// Returns the part of a grey picture inside `frame`, which must be within the picture's bounds.
  func cropped(to frame: PixelRect) -> Bitmap {
    Bitmap(width: frame.width, height: frame.height) { output in
      withSamples { input in
        repeating(frame.height) {
          (output + $0 * frame.width).update(
            from: input + (frame.top + $0) * width + frame.left, count: frame.width)
        }
      }
    }
  }

  /// Returns the picture upright, given its EXIF orientation (1 to 8). For example, 6 rotates it 90°
  /// clockwise and 8 anticlockwise.
  package func upright(from orientation: Int) -> Bitmap {
    guard (2...8).contains(orientation) else { return self }
    let isTurned = orientation >= 5
    let flipsX = [2, 3, 7, 8].contains(orientation)
    let flipsY = [3, 4, 6, 7].contains(orientation)
    let newWidth = isTurned ? height : width
    return Bitmap(width: newWidth, height: isTurned ? width : height, channels: channels) { output in
      withSamples { input in
        repeating(area) { index in
          let (x, y) = isTurned ? (index / newWidth, index % newWidth) : (index % newWidth, index / newWidth)
          let source = (flipsY ? height - 1 - y : y) * width + (flipsX ? width - 1 - x : x)
          repeating(channels) { output[index * channels + $0] = input[source * channels + $0] }
        }
      }
    }
  }

  /// Returns the picture at a new size, averaging pixels to shrink it and interpolating to enlarge it.
  func resized(width newWidth: Int, height newHeight: Int) -> Bitmap {
    if (newWidth, newHeight) == (width, height) { return self }
    return transposed(stretchingRowsTo: newWidth).transposed(stretchingRowsTo: newHeight)
  }

  /// Resizes each row to `length` pixels and swaps rows with columns. Two calls resize both dimensions.
  private func transposed(stretchingRowsTo length: Int) -> Bitmap {
    let step = Double(width) / Double(length)
    let reach = max(step, 1) / 2
    return Bitmap(width: height, height: length, channels: channels) { output in
      withSamples { input in
        for position in 0..<length {
          let centre = (Double(position) + 0.5) * step
          let from = max(centre - reach, 0)
          let to = min(centre + reach, Double(width))
          let covered = Int(from)..<Int(to.rounded(.up))
          let weights = covered.map { (min(to, Double($0 + 1)) - max(from, Double($0))) / (to - from) }
          let first = covered.lowerBound
          let count = weights.count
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
