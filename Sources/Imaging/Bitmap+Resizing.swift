extension Bitmap {
  package func scaled(by factor: Double) -> Bitmap {
    resized(width: max(Int(Double(width) * factor), 1), height: max(Int(Double(height) * factor), 1))
  }

  /// For a grey picture.
  package func halved(toAtMost pixels: Int) -> Bitmap {
    guard area > pixels, shortSide >= 2 else { return self }
    let half = width / 2
    return Bitmap(width: half, height: height / 2) { output in
      read { input in
        repeating(height / 2) { y in
          let (upper, lower) = (input + y * 2 * width, input + (y * 2 + 1) * width)
          repeating(half) { x in
            let (top, bottom) = (
              Int(upper[x * 2]) + Int(upper[x * 2 + 1]), Int(lower[x * 2]) + Int(lower[x * 2 + 1])
            )
            output[y * half + x] = UInt8(truncatingIfNeeded: (top + bottom) / 4)
          }
        }
      }
    }.halved(toAtMost: pixels)
  }

  /// A part of a grey picture.
  func cropped(to frame: Frame) -> Bitmap {
    Bitmap(width: frame.width, height: frame.height) { output in
      read { input in
        repeating(frame.height) {
          (output + $0 * frame.width).update(
            from: input + (frame.top + $0) * width + frame.left, count: frame.width)
        }
      }
    }
  }

  /// Undoes one of EXIF's eight orientations. 6 turns it a quarter to the right, and 8 to the left.
  package func upright(from orientation: Int) -> Bitmap {
    guard (2...8).contains(orientation) else { return self }
    let isTurned = orientation >= 5
    let (flipsX, flipsY) = ([2, 3, 7, 8].contains(orientation), [3, 4, 6, 7].contains(orientation))
    let newWidth = isTurned ? height : width
    return Bitmap(width: newWidth, height: isTurned ? width : height, channels: channels) { output in
      read { input in
        repeating(area) { index in
          let (x, y) = isTurned ? (index / newWidth, index % newWidth) : (index % newWidth, index / newWidth)
          let source = (flipsY ? height - 1 - y : y) * width + (flipsX ? width - 1 - x : x)
          repeating(channels) { output[index * channels + $0] = input[source * channels + $0] }
        }
      }
    }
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
