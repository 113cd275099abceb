internal import COptional
import ResidueEssentials
import ResidueModel

/// libtesseract with one language's model. It is loaded when a picture first needs it, and kept for the next.
final class TesseractEngine: @unchecked Sendable {
  /// Page segmentation modes.
  enum Layout: UInt32 {
    /// This misreads less than ``scattered``, which finds text among icons and pictures.
    case rows = 6
    case scattered = 11
    case line = 13
  }

  private static let millisecondsAllowed: Int32 = 40_000
  /// Word lists would mend a token into a word, and take as long to load as the model.
  private static let settings: [(name: String, value: String)] = [
    ("debug_file", "/dev/null"), ("load_system_dawg", "0"), ("load_freq_dawg", "0"),
    ("tessedit_do_invert", "0"),
  ]
  private static let lock: Lock = .init()
  nonisolated(unsafe) private static var idle: [String: [TesseractEngine]] = [:]

  private let library: TesseractFunctions
  private let handle: OpaquePointer?

  /// An engine serves one thread at a time.
  static func with<Result>(language: String, _ body: (TesseractEngine) throws(FormatError) -> Result)
    throws(FormatError) -> Result
  {
    // OpenMP's threads make tesseract six times slower on one screen. With no active level, it starts none. The
    // setting belongs to the calling thread, and is put back in case a host program uses OpenMP too.
    let levels = OptionalLibrary.openMP?.omp_get_max_active_levels()
    OptionalLibrary.openMP?.omp_set_max_active_levels(0)
    defer { if let levels { OptionalLibrary.openMP?.omp_set_max_active_levels(levels) } }
    let engine = lock.withLock { idle[language]?.popLast() }
    let taken: TesseractEngine
    if let engine { taken = engine } else { taken = try TesseractEngine(language: language) }
    defer { lock.withLock { idle[language, default: []].append(taken) } }
    return try body(taken)
  }

  private init(language: String) throws(FormatError) {
    guard let library = OptionalLibrary.tesseract else {
      throw .missingProgram("its text was not read: install tesseract (tesseract-ocr)")
    }
    // Tesseract calls Leptonica, which is silenced as it is loaded.
    _ = OptionalLibrary.leptonica
    self.library = library
    handle = library.TessBaseAPICreate()
    _ = library.TessBaseAPISetVariable(handle, "debug_file", "/dev/null")
    var (names, values): ([UnsafeMutablePointer<CChar>?], [UnsafeMutablePointer<CChar>?]) = (
      Self.settings.map { strdup($0.name) }, Self.settings.map { strdup($0.value) }
    )
    defer { for text in names + values { free(text) } }
    let missing = FormatError.missingProgram(
      "its text was not read: install tesseract's data for each --ocr-language")
    guard
      library.TessBaseAPIInit4(handle, nil, language, 1, nil, 0, &names, &values, Self.settings.count, 0)
        == 0,
      let loaded = library.TessBaseAPIGetLoadedLanguagesAsVector(handle)
    else { throw missing }
    defer { library.TessDeleteTextArray(loaded) }
    // It starts if any one of the languages loads.
    let found = (0...).lazy.map { loaded[$0] }.prefix { $0 != nil }.compactMap {
      $0.map { String(cString: $0) }
    }
    guard
      language.split(separator: "+", omittingEmptySubsequences: false).allSatisfy({
        found.contains(String($0))
      })
    else { throw missing }
  }

  /// The words on a black-on-white page, in its own pixels.
  func words(on page: Bitmap, as layout: Layout) throws(FormatError) -> [ScreenText.Word] {
    let monitor = library.TessMonitorCreate()
    defer { library.TessMonitorDelete(monitor) }
    library.TessMonitorSetDeadlineMSecs(monitor, Self.millisecondsAllowed)
    library.TessBaseAPISetPageSegMode(handle, layout.rawValue)
    page.read {
      library.TessBaseAPISetImage(handle, $0, Int32(page.width), Int32(page.height), 1, Int32(page.width))
    }
    library.TessBaseAPISetSourceResolution(handle, 300)
    let text =
      library.TessBaseAPIRecognize(handle, monitor) == 0 ? library.TessBaseAPIGetTsvText(handle, 0) : nil
    defer { library.TessDeleteText(text) }
    let rows = Bytes(utf8: text.map { String(cString: $0) } ?? "").parts(separatedBy: "\n")
    // The table starts with a row of level 1 for the page, even if the page is blank.
    guard rows.first?.hasPrefix("1\t") == true else {
      throw .missingProgram("its text was not read: tesseract failed or ran out of time")
    }
    return rows.compactMap(Self.word)
  }

  private static func word(in row: Bytes) -> ScreenText.Word? {
    let cells = row.parts(separatedBy: 0x09).map(\.trimmed.string)
    guard cells.count == 12, !cells[11].isEmpty, let confidence = Double(cells[10]),
      case let box = cells[6...9].compactMap({ Int32($0) }).map(Int.init), box.count == 4
    else { return nil }
    return ScreenText.Word(
      text: cells[11],
      frame: Frame(left: box[0], top: box[1], right: box[0] + box[2], bottom: box[1] + box[3]),
      confidence: confidence)
  }
}
