/// A note in a report, with metadata about its audience and origin.
///
/// `Note("Some items are sealed.", hint: "Give --keychain.")` is printed in full in the terminal. The summary
/// of the HTML report, which a client reads, shows only the first sentence.
package struct Note: Codable, Sendable, Hashable, Comparable, ExpressibleByStringInterpolation {
  package let text: String
  /// The text to show a client. Nil means the same as ``text``, and an empty string hides the note from
  /// clients.
  package var forClient: String?
  /// True if the configuration caused the note. Applying another configuration to the report replaces such
  /// notes.
  package var fromConfiguration: Bool?

  package init(_ text: String, forClient: String? = nil, fromConfiguration: Bool? = nil) {
    self.text = text
    self.forClient = forClient
    self.fromConfiguration = fromConfiguration
  }

  /// Creates a note whose `hint`, such as an option to pass, is shown to the tester but not to a client.
  package init(_ fact: String, hint: String) { self.init("\(fact) \(hint)", forClient: fact) }

  package init(stringLiteral text: String) { self.init(text) }

  package static func < (left: Note, right: Note) -> Bool { left.text < right.text }
}

extension Report {
  /// The report's ``notes``, each with its metadata from ``noteDetails``.
  package var detailedNotes: [Note] { printedNotes.wrappedValue }

  package var printedNotes: Printable<[Note]> {
    get {
      let details = Dictionary(grouping: noteDetails ?? [], by: \.text)
      return $notes.map { $0.map { details[$0]?.first ?? Note($0) } }
    }
    set {
      $notes = newValue.map { $0.map(\.text) }
      $noteDetails = newValue.map { $0.filter { $0 != Note($0.text) } }.map { $0.isEmpty ? nil : $0 }
    }
  }
}
