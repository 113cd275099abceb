internal import CImageCodecs
import ResidueModel

/// An opaque picture in memory, stored row by row from the top with one byte for each channel.
///
/// For example, a grey picture of one black pixel beside a white one has the samples `[0, 255]`.
package struct Bitmap {
  package let width: Int
  package let height: Int
  /// 1 for grey, or 3 for red, green and blue. Only a decoder's temporary buffer has 4.
  let channels: Int
  package let samples: Bytes

  /// Creates a bitmap whose samples `fill` writes. The buffer is zeroed first.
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
  var bounds: PixelRect { PixelRect(left: 0, top: 0, right: width, bottom: height) }
  /// The shorter dimension. Sizes on a screen are given as fractions of it, such as `shortSide / 14`, so that
  /// they do not depend on the screen's scale or orientation.
  var shortSide: Int { min(width, height) }

  func withSamples<Result>(_ body: (UnsafePointer<UInt8>) -> Result) -> Result {
    samples.withBuffer { body($0.baseAddress!) }
  }

  /// Returns a grey picture with `shade` applied to each pixel. `mapped { ~$0 }` gives the negative.
  @inline(__always)
  func mapped(_ shade: (UInt8) -> UInt8) -> Bitmap {
    Bitmap(width: width, height: height) { output in
      withSamples { input in repeating(area) { output[$0] = shade(input[$0]) } }
    }
  }

  /// Returns the picture in grey. The channels' weights must add up to 256, and default to perceived
  /// brightness.
  package func grey(red: Int = 77, green: Int = 150, blue: Int = 29) -> Bitmap {
    guard channels == 3 else { return self }
    return Bitmap(width: width, height: height) { output in
      withSamples { input in
        repeating(area) { index in
          let pixel = input + index &* 3
          let sum = Int(pixel[0]) &* red &+ Int(pixel[1]) &* green &+ Int(pixel[2]) &* blue
          output[index] = UInt8(truncatingIfNeeded: sum >> 8)
        }
      }
    }
  }

  /// This grey picture as a binary PGM file, the format in which pictures are piped to other programs.
  var portableGreyMap: Bytes { Bytes(joining: [Bytes(utf8: "P5\n\(width) \(height)\n255\n"), samples]) }

  /// Parses a binary 8-bit PGM file. Returns nil if the header is invalid or does not match the file's size.
  init?(portableGreyMap file: Bytes) {
    let fields = file.slice(upTo: 32).split(maxSplits: 4, whereSeparator: \.isSpace)
    guard file.hasPrefix("P5"), fields.count >= 4, let width = UInt16(Bytes(fields[1]).string),
      let height = UInt16(Bytes(fields[2]).string), width > 0, height > 0
    else { return nil }
    self.width = Int(width)
    self.height = Int(height)
    channels = 1
    samples = file.slice(from: fields[3].endIndex + 1)
    guard samples.count == area else { return nil }
  }

  package func png() -> Bytes {
    let size = residue_image_size(width: UInt32(width), height: UInt32(height))
    return Bytes(capacity: (samples.count + height) * 9 / 8 + 1024) { output in
      withSamples { residue_png_encode($0, size, channels == 1, output.baseAddress, output.count) }
    }
  }
}

/// Calls `body` with each index in `0..<count`. Pixel loops use this because, in a debug build, `for` over a
/// range costs ten times as much as the work inside it.
@inline(__always)
func repeating(_ count: Int, _ body: (_ index: Int) -> Void) {
  var index = 0
  while index < count {
    body(index)
    index &+= 1
  }
}
