internal import CImageCodecs
import ResidueModel

/// Opaque pixels in rows from the top, one byte for each channel: grey, or red, green and blue.
package struct Bitmap {
  package let width: Int
  package let height: Int
  let channels: Int
  package let samples: Bytes

  /// `fill` starts from zeroes.
  package init(width: Int, height: Int, channels: Int = 1, fill: (UnsafeMutablePointer<UInt8>) -> Void) {
    self.width = width
    self.height = height
    self.channels = channels
    samples = Bytes(capacity: width * height * channels) { output in
      output.initialize(repeating: 0)
      fill(output.baseAddress!)
      return output.count
    }
  }

  var area: Int { width * height }
  /// The measure for what is large on a screen, whatever its scale and orientation.
  var shortSide: Int { min(width, height) }

  func read<Result>(_ body: (UnsafePointer<UInt8>) -> Result) -> Result {
    samples.withBuffer { body($0.baseAddress!) }
  }

  /// A grey picture with each shade replaced. `mapped { ~$0 }` is its negative.
  @inline(__always)
  func mapped(_ shade: (UInt8) -> UInt8) -> Bitmap {
    Bitmap(width: width, height: height) { output in
      read { input in repeating(area) { output[$0] = shade(input[$0]) } }
    }
  }

  /// Its brightness. The weights add up to 256.
  package func grey(red: Int = 77, green: Int = 150, blue: Int = 29) -> Bitmap {
    guard channels == 3 else { return self }
    return Bitmap(width: width, height: height) { output in
      read { input in
        repeating(area) { index in
          let pixel = input + index &* 3
          let sum = Int(pixel[0]) &* red &+ Int(pixel[1]) &* green &+ Int(pixel[2]) &* blue
          output[index] = UInt8(truncatingIfNeeded: sum >> 8)
        }
      }
    }
  }

  /// A grey picture in the form that other programs are given.
  var portableGreyMap: Bytes { Bytes(joining: [Bytes(utf8: "P5\n\(width) \(height)\n255\n"), samples]) }

  /// Reads what ``portableGreyMap`` writes.
  init?(portableGreyMap file: Bytes) {
    let fields = file.slice(upTo: 32).split(maxSplits: 4, whereSeparator: \.isSpace)
    guard file.hasPrefix("P5"), fields.count >= 4, let width = UInt16(Bytes(fields[1]).string),
      let height = UInt16(Bytes(fields[2]).string), width > 0, height > 0
    else { return nil }
    (self.width, self.height, channels) = (Int(width), Int(height), 1)
    samples = file.slice(from: fields[3].endIndex + 1)
    guard samples.count == area else { return nil }
  }

  package func png() -> Bytes {
    let size = residue_image_size(width: UInt32(width), height: UInt32(height))
    return Bytes(capacity: (samples.count + height) * 9 / 8 + 1024) { output in
      read { residue_png_encode($0, size, channels == 1, output.baseAddress, output.count) }
    }
  }
}

/// A loop for pixels. In a debug build, `for` over a range costs ten times the work done in it.
@inline(__always)
func repeating(_ count: Int, _ body: (_ index: Int) -> Void) {
  var index = 0
  while index < count {
    body(index)
    index &+= 1
  }
}
