import ResidueEssentials
import ResidueModel
import ResiduePlatform

/// The libraries that only some pictures need. Each is loaded on first use, and is nil if it is not installed.
enum OptionalLibrary {
  /// It brings Leptonica, which decodes TIFF, GIF and BMP.
  nonisolated(unsafe) static let tesseract: DynamicLibrary? = {
    // Its threads make it six times slower on one screen.
    setenv("OMP_THREAD_LIMIT", "1", 1)
    let library = load("tesseract", versions: [5, 4])
    let silence: (@convention(c) (Int32) -> Int32)? = library?.function("setMsgSeverity")
    _ = silence?(6)
    return library
  }()

  nonisolated(unsafe) static let heif: DynamicLibrary? = load("heif", versions: [1])

  private static func load(_ name: String, versions: [Int]) -> DynamicLibrary? {
    DynamicLibrary(
      firstOf: versions.flatMap {
        [
          "lib\(name).so.\($0)", "/opt/homebrew/lib/lib\(name).\($0).dylib",
          "/usr/local/lib/lib\(name).\($0).dylib",
        ]
      })
  }
}

extension DynamicLibrary {
  func required<Function>(_ name: String) throws(FormatError) -> Function {
    guard let function: Function = function(name) else {
      throw .missingProgram("it was not read: install newer versions of tesseract and libheif")
    }
    return function
  }
}
