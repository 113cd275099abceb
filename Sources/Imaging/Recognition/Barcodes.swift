import ResidueModel
import ResiduePlatform

/// Reads QR codes and linear barcodes with the `zbarimg` program.
package enum Barcodes {
  package static let missing: String = "Barcodes were seen and not read: install zbar (zbar-tools)."
  private static let statusForNone: Int32 = 4

  /// The codes' contents, each followed by a line feed. Nil if the program is not installed.
  package static func read(_ grey: Bitmap) throws(FormatError) -> Bytes? {
    // Without --nodbus it announces what it has read to every program on the system bus.
    let reader = Subprocess("zbarimg", ["--raw", "--quiet", "--nodbus", "pgm:-"])
    do throws(Subprocess.Failure) {
      // Dark mode shows a code light on dark, and a code of one pixel to a module is too fine.
      let sized = grey.shortSide < 200 && grey.area < 1_000_000 ? grey.enlarged(times: 3) : grey
      for isInverted in [false, true] {
        let page = isInverted ? sized.inverted : sized
        let (status, output) = try reader.run(on: page.portableGreyMap, timeout: .seconds(40))
        if status == 0 { return output }
        guard status == statusForNone else { throw .failed }
      }
      return Bytes()
    } catch {
      guard error == .notStarted else { throw .because("zbarimg failed") }
      return nil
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

  fileprivate var inverted: Bitmap {
    Bitmap(width: width, height: height) { output in
      read { input in repeating(area) { output[$0] = ~input[$0] } }
    }
  }
}
