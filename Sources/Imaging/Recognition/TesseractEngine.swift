import ResidueEssentials
import ResidueModel
import ResiduePlatform

/// libtesseract with one language's model. It is loaded when a picture first needs it, and kept for the next.
final class TesseractEngine: @unchecked Sendable {
  /// Page segmentation modes.
  enum Layout: Int32 {
    /// This misreads less than ``scattered``, which finds text among icons and pictures.
    case rows = 6
    case scattered = 11
    case line = 13
  }

  private typealias Handle = OpaquePointer?
  private typealias Texts = UnsafeMutablePointer<UnsafeMutablePointer<CChar>?>?

  private static let millisecondsAllowed: Int32 = 40_000
  /// Word lists would mend a token into a word, and take as long to load as the model.
  private static let settings: [(name: String, value: String)] = [
    ("debug_file", "/dev/null"), ("load_system_dawg", "0"), ("load_freq_dawg", "0"),
    ("tessedit_do_invert", "0"),
  ]
  private static let lock: Lock = .init()
  nonisolated(unsafe) private static var idle: [String: [TesseractEngine]] = [:]

  private let library: DynamicLibrary
  private let handle: Handle

  /// An engine serves one thread at a time.
  static func with<Result>(language: String, _ body: (TesseractEngine) throws(FormatError) -> Result)
    throws(FormatError) -> Result
  {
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
    let create: @convention(c) () -> Handle = try library.required("TessBaseAPICreate")
    let start:
      @convention(c) (
        Handle, UnsafePointer<CChar>?, UnsafePointer<CChar>, Int32, Texts, Int32, Texts, Texts, Int, Int32
      ) -> Int32 = try library.required("TessBaseAPIInit4")
    let set: @convention(c) (Handle, UnsafePointer<CChar>, UnsafePointer<CChar>) -> Int32 =
      try library.required("TessBaseAPISetVariable")
    let list: @convention(c) (Handle) -> Texts = try library.required("TessBaseAPIGetLoadedLanguagesAsVector")
    let release: @convention(c) (Texts) -> Void = try library.required("TessDeleteTextArray")
    (self.library, handle) = (library, create())
    _ = set(handle, "debug_file", "/dev/null")
    var (names, values): ([UnsafeMutablePointer<CChar>?], [UnsafeMutablePointer<CChar>?]) = (
      Self.settings.map { strdup($0.name) }, Self.settings.map { strdup($0.value) }
    )
    defer { for text in names + values { free(text) } }
    let missing = FormatError.missingProgram(
      "its text was not read: install tesseract's data for each --ocr-language")
    guard start(handle, nil, language, 1, nil, 0, &names, &values, Self.settings.count, 0) == 0,
      let loaded = list(handle)
    else { throw missing }
    defer { release(loaded) }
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
    let setLayout: @convention(c) (Handle, Int32) -> Void = try library.required("TessBaseAPISetPageSegMode")
    let setImage: @convention(c) (Handle, UnsafePointer<UInt8>, Int32, Int32, Int32, Int32) -> Void =
      try library.required("TessBaseAPISetImage")
    let setResolution: @convention(c) (Handle, Int32) -> Void = try library.required(
      "TessBaseAPISetSourceResolution")
    let makeMonitor: @convention(c) () -> Handle = try library.required("TessMonitorCreate")
    let setDeadline: @convention(c) (Handle, Int32) -> Void = try library.required(
      "TessMonitorSetDeadlineMSecs")
    let deleteMonitor: @convention(c) (Handle) -> Void = try library.required("TessMonitorDelete")
    let recognise: @convention(c) (Handle, Handle) -> Int32 = try library.required("TessBaseAPIRecognize")
    let table: @convention(c) (Handle, Int32) -> UnsafeMutablePointer<CChar>? = try library.required(
      "TessBaseAPIGetTsvText")
    let release: @convention(c) (UnsafeMutablePointer<CChar>?) -> Void = try library.required(
      "TessDeleteText")
    let monitor = makeMonitor()
    defer { deleteMonitor(monitor) }
    setDeadline(monitor, Self.millisecondsAllowed)
    setLayout(handle, layout.rawValue)
    page.read { setImage(handle, $0, Int32(page.width), Int32(page.height), 1, Int32(page.width)) }
    setResolution(handle, 300)
    let text = recognise(handle, monitor) == 0 ? table(handle, 0) : nil
    defer { release(text) }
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
