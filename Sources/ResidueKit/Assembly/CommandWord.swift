import ResidueDetection
import ResidueModel

/// One word of the command that a report names. A file's name may hold a found value, so the scan masks it.
///
/// `[.plain("residue"), .plain("scan"), .source]` is printed as `residue scan 'My Bank.xcappdata'`.
package enum CommandWord: Codable, Sendable {
  /// Our own word, or one that is masked already.
  case plain(String)
  /// The evidence that this scan reads, by the name that its report gives it.
  case source
  /// A text that the tester typed, such as a file's name.
  case typed(String)
  case appID(String)
}

extension [CommandWord] {
  /// The command as a shell would take it.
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
