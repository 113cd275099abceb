import ResidueFormats
import ResidueModel
import ResiduePlatform

/// Reads QR, Aztec, Data Matrix, PDF417 and linear codes with zxing-cpp's `ZXingReader` program.
package enum Barcodes {
  /// The content of each code in the areas that `lettering` has found. `grey` may have more pixels than were judged.
  package static func read(_ lettering: Lettering, on grey: Bitmap, orAnywhere: Bool) throws(FormatError)
    -> [Bytes]
  {
    let whole = Frame(left: 0, top: 0, right: grey.width, bottom: grey.height)
    var contents: [Bytes] = []
    for area in lettering.codes.map({ $0.scaled(by: Double(grey.width) / Double(lettering.width)) })
      + (orAnywhere ? [whole] : [])
    {
      // It looks for some kinds only in the middle, and for none that is light on dark.
      let part = grey.cropped(
        to: Frame(
          left: area.left, top: area.top, right: min(area.right, grey.width),
          bottom: min(area.bottom, grey.height)))
      let sized = part.shortSide < 200 && part.area < 1_000_000 ? part.enlarged(times: 3) : part
      for page in [sized, sized.inverted] {
        for content in try read(page) where !contents.contains(content) { contents.append(content) }
      }
    }
    return contents
  }

  private static func read(_ page: Bitmap) throws(FormatError) -> [Bytes] {
    let output: Bytes
    do {
      output = try Subprocess("ZXingReader", ["/dev/stdin"]).run(
        on: page.portableGreyMap, timeout: .seconds(40)
      ).output
    } catch {
      throw .missingProgram(
        error == .notStarted
          ? "a barcode was not read: install zxing-cpp (zxing-cpp-tools)"
          : "a barcode was not read: ZXingReader failed")
    }
    guard !output.isEmpty else { throw .missingProgram("a barcode was not read: ZXingReader failed") }
    // Each code has a line of its bytes in hex.
    return output.parts(separatedBy: "\n").filter { $0.hasPrefix("Bytes:") }.compactMap {
      Hex.decode(Bytes($0.dropFirst(6).filter(\.isHexDigit)))
    }.filter { !$0.isEmpty }
  }
}

extension Bitmap {
  /// Keeps edges sharp.
  fileprivate func enlarged(times: Int) -> Bitmap {
    Bitmap(width: width * times, height: height * times) { output in
      read { input in
        repeating(area * times * times) {
          output[$0] = input[$0 / (width * times) / times * width + $0 % (width * times) / times]
        }
      }
    }
  }

  fileprivate var inverted: Bitmap {
    Bitmap(width: width, height: height) { output in
      read { input in repeating(area) { output[$0] = ~input[$0] } }
    }
  }
}
