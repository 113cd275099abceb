internal import COptional
import ResiduePlatform

/// The libraries that only some pictures need. Each is loaded on first use, and is nil if it is not installed, or is
/// too old to have all the functions that we call.
enum OptionalLibrary {
  static let heif: HEIFFunctions? = load("heif", versions: [1], into: .init(), bind_HEIFFunctions)
  static let tesseract: TesseractFunctions? = load(into: .init(), bind_TesseractFunctions)

  /// Tesseract brings OpenMP if it was built to use threads.
  static let openMP: OpenMPFunctions? = load(into: .init(), bind_OpenMPFunctions)

  /// Tesseract always brings Leptonica, which would print its errors to the terminal.
  static let leptonica: LeptonicaFunctions? = {
    let functions = load(into: .init(), bind_LeptonicaFunctions)
    _ = functions?.setMsgSeverity(L_SEVERITY_NONE)
    return functions
  }()

  private static func load<Functions>(
    _ name: String = "tesseract", versions: [Int] = [5, 4], into empty: Functions,
    _ bind: (UnsafeMutableRawPointer?, UnsafeMutablePointer<Functions>?) -> UnsafePointer<CChar>?
  ) -> Functions? {
    var functions = empty
    let library = DynamicLibrary(firstOf: DynamicLibrary.fileNames(of: name, versions: versions))
    return library.flatMap { bind($0.handle, &functions) == nil ? functions : nil }
  }
}
