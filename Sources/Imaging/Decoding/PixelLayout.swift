/// The order and meaning of the four bytes of each pixel that a decoder writes.
enum PixelLayout {
  case rgba, premultipliedRGBA, premultipliedBGRA

  /// Runs `decode`, and returns its pixels composited over mid-grey. Both black and white text stay visible
  /// on that background.
  func flatten(_ size: PixelSize, decode: (UnsafeMutablePointer<UInt8>) -> Void) -> Bitmap {
    let decoded = Bitmap(width: size.width, height: size.height, channels: 4, fill: decode)
    let (red, blue) = self == .premultipliedBGRA ? (2, 0) : (0, 2)
    let isPremultiplied = self != .rgba
    func blend(_ sample: UInt8, _ alpha: UInt8) -> UInt8 {
      if alpha == 255 { return sample }
      let colour = isPremultiplied ? Int(sample) : Int(sample) * Int(alpha) / 255
      return UInt8(min(colour + Int(255 - alpha) / 2, 255))
    }
    return Bitmap(width: size.width, height: size.height, channels: 3) { output in
      decoded.withSamples { input in
        repeating(decoded.area) { index in
          let pixel = input + index * 4
          output[index * 3] = blend(pixel[red], pixel[3])
          output[index * 3 + 1] = blend(pixel[1], pixel[3])
          output[index * 3 + 2] = blend(pixel[blue], pixel[3])
        }
      }
    }
  }
}
