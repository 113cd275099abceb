import ResidueFormats
import ResidueModel
import ResiduePlatform

/// Reads QR, Aztec, Data Matrix, PDF417 and linear codes with zxing-cpp's `ZXingReader` program.
package enum Barcodes {
  /// Adds the content of each code in the areas that `lettering` has found. `grey` may have more pixels than were
  /// judged. If the program fails, `contents` keeps what it had read.
  package static func read(
    _ lettering: Lettering, on grey: Bitmap, orAnywhere: Bool, into contents: inout [Bytes]
  ) throws(FormatError) {
    let whole = Frame(left: 0, top: 0, right: grey.width, bottom: grey.height)
    for area in lettering.codes.map({ $0.scaled(by: Double(grey.width) / Double(lettering.width)) })
      + (orAnywhere ? [whole] : [])
    {
      // It looks for some kinds only in the middle, and for none that is light on dark.
      let part = grey.cropped(
        to: Frame(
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
    // Each code has a line of its bytes in hex.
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
}
