import ResidueModel
import ResiduePlatform

/// One time that a record holds, with what the record says.
struct TimelineEvent {
  /// In seconds since 1970.
  let time: Int
  /// The key or column that holds the time, such as `ZDATE`.
  let name: String
  let message: Bytes
  let place: String
  /// Where the viewer has the record.
  let link: ViewerLink
}

/// Gathers the events of all files, and writes them in order as `timeline.csv`, whose columns Timesketch reads.
struct Timeline {
  /// A file of the evidence, as `timeline.csv` names it.
  typealias Origin = (app: String?, path: String)

  private var unsorted: [TimelineEvent] = []

  mutating func add(_ event: TimelineEvent) { unsorted.append(event) }

  /// Events with the same time stay in the order in which they were read.
  var events: [TimelineEvent] { unsorted.sorted { $0.time < $1.time } }

  static func write(_ events: [TimelineEvent], to file: OutputFile, origin: (ViewerLink) -> Origin) throws {
    // Excel needs the byte order mark to read UTF-8.
    try file.append("\u{FEFF}datetime,timestamp_desc,message,app,path,place\r\n")
    for event in events {
      let (app, path) = origin(event.link)
      let texts = [event.name, event.message.string, app ?? "", path, event.place]
      let cells = [Timestamp.iso8601(event.time) ?? ""] + texts.map(cell)
      try file.append(Bytes(utf8: cells.joined(separator: ",") + "\r\n"))
    }
    try file.flush()
  }

  /// A spreadsheet runs a cell that starts with one of `=+-@`, so such a cell gets an apostrophe first.
  private static func cell(_ raw: String) -> String {
    let text = raw.withVisibleControls
    let isFormula =
      text.unicodeScalars.first { !$0.properties.isWhitespace }.map("=+-@＝＋－＠".unicodeScalars.contains)
      == true
    var cell: [UInt8] = isFormula ? Array("\"'".utf8) : Array("\"".utf8)
    for byte in text.utf8 { cell += repeatElement(byte, count: byte.is("\"") ? 2 : 1) }
    return String(decoding: cell, as: UTF8.self) + "\""
  }
}
