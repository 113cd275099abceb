import ResidueModel
import ResiduePlatform

/// A time that was found in a record, with a summary of the record.
struct TimelineEvent {
  /// The time in seconds since 1970.
  let time: Int
  /// The key or column that holds the time, such as `ZDATE`.
  let name: String
  let message: Bytes
  let place: String
  /// The position of the record in the viewer.
  let link: ViewerLink
}

/// Collects the events of all files, and writes them in order of time as `timeline.csv`, in the columns that
/// Timesketch expects.
struct Timeline {
  /// A file of the evidence, as `timeline.csv` names it.
  typealias Origin = (app: String?, path: String)

  private var unsorted: [TimelineEvent] = []

  mutating func add(_ event: TimelineEvent) { unsorted.append(event) }

  /// The events in order of time. Events with the same time stay in the order in which they were read.
  var events: [TimelineEvent] { unsorted.sorted { $0.time < $1.time } }

  static func write(_ events: [TimelineEvent], to file: OutputFile, origin: (ViewerLink) -> Origin) throws {
    // Excel needs the byte order mark to read UTF-8.
    try file.append("\u{FEFF}datetime,timestamp_desc,message,app,path,place\r\n")
    for event in events {
      let (app, path) = origin(event.link)
      let texts = [event.name, event.message.string, app ?? "", path, event.place]
      var line = Array((Timestamp.iso8601(event.time) ?? "").utf8)
      for text in texts { append(cell: text, to: &line) }
      try file.append(Bytes(line + "\r\n".utf8))
    }
    try file.flush()
  }

  /// Appends a quoted CSV cell. A cell that starts with one of `=+-@` gets a leading apostrophe, so that a
  /// spreadsheet does not run it as a formula.
  private static func append(cell raw: String, to line: inout [UInt8]) {
    let text = raw.withVisibleControls
    let isFormula =
      text.unicodeScalars.first { !$0.properties.isWhitespace }.map("=+-@＝＋－＠".unicodeScalars.contains)
      == true
    line += (isFormula ? ",\"'" : ",\"").utf8
    for part in Bytes(utf8: text).parts(separatedBy: "\"") {
      part.withBuffer { line += $0 }
      line += "\"\"".utf8
    }
    // The loop ended with two quotes, and only one is needed to close the cell.
    line.removeLast()
  }
}
