import ResidueDetection
import ResidueModel

/// One word of the command line that a report prints. The cases say how to mask the word, since a file name
/// may contain a found value.
///
/// `[.plain("residue"), .plain("scan"), .source]` is printed as `residue scan 'My Bank.xcappdata'`.
package enum CommandWord: Codable, Sendable {
  /// A word that needs no masking, such as an option's name.
  case plain(String)
  /// The scanned evidence, printed under the name that the report gives it.
  case source
  /// Text that the user typed, such as a file name.
  case typed(String)
  case appID(String)
}

extension [CommandWord] {
  /// Returns the masked command line, quoted for a shell. `source` is the printed name of the evidence.
  func printed(source: String, by printer: Printer) -> String {
    map { word in
      let text =
        switch word {
        case .plain(let text): text
        case .source: source
        case .typed(let text): printer.text(text).wrappedValue
        case .appID(let id): printer.appID(id).wrappedValue
        }
      let isBare =
        !text.isEmpty && text.utf8.allSatisfy { $0.isAlphanumeric || "-_.=+,:@/".utf8.contains($0) }
      return isBare ? text : "'\(text.replacing("'", with: #"'\''"#))'"
    }.joined(separator: " ")
  }
}
