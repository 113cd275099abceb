internal import COptional
import ResiduePlatform

/// The C libraries that only some pictures need, each loaded on first use. A property is nil if its library
/// is not installed, or is too old to have every function that residue calls.
enum OptionalLibrary {
  static let heif: HEIFFunctions? = DynamicLibrary.functions(
    of: "heif", versions: [1], into: .init(), bind_HEIFFunctions)
  static let tesseract: TesseractFunctions? = loadFromTesseract(into: .init(), bind_TesseractFunctions)

  /// The OpenMP runtime that Tesseract links, or nil if Tesseract was built without threads.
  static let openMP: OpenMPFunctions? = loadFromTesseract(into: .init(), bind_OpenMPFunctions)

  /// The Leptonica library that Tesseract links. Its messages are turned off, since it would print errors to
  /// the terminal.
  static let leptonica: LeptonicaFunctions? = {
    let functions = loadFromTesseract(into: .init(), bind_LeptonicaFunctions)
    _ = functions?.setMsgSeverity(L_SEVERITY_NONE)
    return functions
  }()

  private static func loadFromTesseract<Functions>(
    into empty: Functions,
    _ bind: (UnsafeMutableRawPointer?, UnsafeMutablePointer<Functions>?) -> UnsafePointer<CChar>?
  ) -> Functions? {
    DynamicLibrary.functions(of: "tesseract", versions: [5, 4], into: empty, bind)
  }
}
