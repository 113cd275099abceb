internal import COptional
import ResidueEssentials
import ResidueModel

/// One instance of libtesseract with the models of its languages loaded. Engines are created on first use,
/// and kept in a pool for later pictures.
final class TesseractEngine: @unchecked Sendable {
  /// The page segmentation modes that residue uses, with Tesseract's numbers for them.
  enum Layout: UInt32 {
    /// One block of text. This mode misreads less than ``scattered``.
    case rows = 6
    /// Sparse text, which finds words among icons and pictures.
    case scattered = 11
    /// A single line.
    case line = 13
  }

  private static let millisecondsAllowed: Int32 = 40_000
  /// Tesseract's settings. Its dictionaries ("dawg") are off, because they would "correct" a password or
  /// token into a real word, and because they take as long to load as the model.
  private static let settings: [(name: String, value: String)] = [
    ("debug_file", "/dev/null"), ("load_system_dawg", "0"), ("load_freq_dawg", "0"),
    ("tessedit_do_invert", "0"),
  ]
  private static let lock: Lock = .init()
  /// The engines that are not in use, by language. Guarded by `lock`.
  nonisolated(unsafe) private static var idle: [String: [TesseractEngine]] = [:]

  private let library: TesseractFunctions
  private let handle: OpaquePointer?

  /// Runs `body` with an engine from the pool, or a new one. No other thread uses the engine until `body`
  /// returns.
  static func with<Result>(language: String, _ body: (TesseractEngine) throws(FormatError) -> Result)
    throws(FormatError) -> Result
  {
    // OpenMP's threads make Tesseract six times slower on one screen. Setting the maximum of active levels to
    // 0 turns them off for this thread. The old value is restored, in case a host program uses OpenMP too.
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
      throw .missingProgram("the picture's text was not read: install tesseract (tesseract-ocr)")
    }
    // Loading Leptonica turns off its messages, which must happen before Tesseract calls it.
    _ = OptionalLibrary.leptonica
    self.library = library
    handle = library.TessBaseAPICreate()
    _ = library.TessBaseAPISetVariable(handle, "debug_file", "/dev/null")
    var names: [UnsafeMutablePointer<CChar>?] = Self.settings.map { strdup($0.name) }
    var values: [UnsafeMutablePointer<CChar>?] = Self.settings.map { strdup($0.value) }
    defer { for text in names + values { free(text) } }
    let missing = FormatError.missingProgram(
      "the picture's text was not read: install tesseract's data for each --ocr-language")
    guard
      library.TessBaseAPIInit4(handle, nil, language, 1, nil, 0, &names, &values, Self.settings.count, 0)
        == 0,
      let loaded = library.TessBaseAPIGetLoadedLanguagesAsVector(handle)
    else { throw missing }
    defer { library.TessDeleteTextArray(loaded) }
    // Tesseract reports success if any one of the languages loads, so each is checked.
    let found = (0...).lazy.map { loaded[$0] }.prefix { $0 != nil }.compactMap {
      $0.map { String(cString: $0) }
    }
    guard
      language.split(separator: "+", omittingEmptySubsequences: false).allSatisfy({
        found.contains(String($0))
      })
    else { throw missing }
  }

  /// Runs OCR on a black-on-white image, and returns its words with frames in that image's pixels.
  func words(on page: Bitmap, as layout: Layout) throws(FormatError) -> [ScreenText.Word] {
    let monitor = library.TessMonitorCreate()
    defer { library.TessMonitorDelete(monitor) }
    library.TessMonitorSetDeadlineMSecs(monitor, Self.millisecondsAllowed)
    library.TessBaseAPISetPageSegMode(handle, layout.rawValue)
    page.withSamples {
      library.TessBaseAPISetImage(handle, $0, Int32(page.width), Int32(page.height), 1, Int32(page.width))
    }
    library.TessBaseAPISetSourceResolution(handle, 300)
    let text =
      library.TessBaseAPIRecognize(handle, monitor) == 0 ? library.TessBaseAPIGetTsvText(handle, 0) : nil
    defer { library.TessDeleteText(text) }
    let rows = Bytes(utf8: text.map { String(cString: $0) } ?? "").parts(separatedBy: "\n")
    // Tesseract's TSV output starts with a level 1 row for the page, even if the page is blank.
    guard rows.first?.hasPrefix("1\t") == true else {
      throw .missingProgram("the picture's text was not read: tesseract failed or ran out of time")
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
      frame: PixelRect(left: box[0], top: box[1], right: box[0] + box[2], bottom: box[1] + box[3]),
      confidence: confidence)
  }
}
