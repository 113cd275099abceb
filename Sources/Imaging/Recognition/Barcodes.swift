import ResidueFormats
import ResidueModel
import ResiduePlatform

/// Reads QR, Aztec, Data Matrix, PDF417 and linear codes with zxing-cpp's `ZXingReader` program.
package enum Barcodes {
  /// Appends the content of each barcode in the areas that `analysis` found, and with `orAnywhere` on the
  /// whole picture too.
  ///
  /// `grey` may be a larger copy of the analysed picture. If the program fails, `contents` keeps the barcodes
  /// that were read before.
  package static func read(
    _ analysis: PictureAnalysis, on grey: Bitmap, orAnywhere: Bool, into contents: inout [Bytes]
  ) throws(FormatError) {
    for area in analysis.barcodeAreas.map({ $0.scaled(by: Double(grey.width) / Double(analysis.width)) })
      + (orAnywhere ? [grey.bounds] : [])
    {
      // ZXingReader finds some kinds of barcode only in the middle of a picture, and none that are light on
      // dark. Each area is therefore cropped, and is also tried as a negative.
      let part = grey.cropped(
        to: PixelRect(
          left: area.left, top: area.top, right: min(area.right, grey.width),
          bottom: min(area.bottom, grey.height)))
      let sized = part.shortSide < 200 && part.area < 1_000_000 ? part.enlarged(times: 3) : part
      for page in [sized, sized.mapped { ~$0 }] { try read(page, into: &contents) }
    }
  }

  private static func read(_ page: Bitmap, into contents: inout [Bytes]) throws(FormatError) {
    let failure = FormatError.missingProgram("a barcode was not read: ZXingReader failed")
    let result: (status: Int32, output: Bytes)
    do {
      result = try Subprocess("ZXingReader", ["/dev/stdin"]).run(
        on: page.portableGreyMap, timeout: .seconds(40))
    } catch {
      throw error == .notStarted
        ? .missingProgram("a barcode was not read: install zxing-cpp (zxing-cpp-tools)") : failure
    }
    // For each barcode, ZXingReader prints a line such as `Bytes: 48 69` with its content in hex.
    let codes = result.output.parts(separatedBy: "\n").filter { $0.hasPrefix("Bytes:") }.compactMap {
      Hex.decode(Bytes($0.dropFirst(6).filter { !$0.isSpace }))
    }
    for code in codes where !code.isEmpty && !contents.contains(code) { contents.append(code) }
    guard result.status == 0, !codes.isEmpty || result.output.find("No barcode found") != nil else {
      throw failure
    }
  }
}

extension Bitmap {
  /// Returns a grey picture enlarged by repeating its pixels, which keeps a barcode's edges sharp.
  fileprivate func enlarged(times: Int) -> Bitmap {
    Bitmap(width: width * times, height: height * times) { output in
      withSamples { input in
        repeating(area * times * times) {
          output[$0] = input[$0 / (width * times) / times * width + $0 % (width * times) / times]
        }
      }
    }
  }
}
