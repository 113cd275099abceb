/// One of a report's notes, with what code must know about it without reading its words.
///
/// `Note("Some items are sealed.", hint: "Give --keychain.")` is printed whole in the terminal. The summary of the HTML
/// report, which a client reads, has only the first sentence.
package struct Note: Codable, Sendable, Hashable, Comparable, ExpressibleByStringInterpolation {
  package let text: String
  /// What a client is shown instead of ``text``. If it is empty, the note is for the tester alone.
  package var forClient: String?
  /// True if the configuration caused the note, so that judging the report by another one replaces it.
  package var fromConfiguration: Bool?

  package init(_ text: String, forClient: String? = nil, fromConfiguration: Bool? = nil) {
    self.text = text
    self.forClient = forClient
    self.fromConfiguration = fromConfiguration
  }

  /// `hint` tells the tester which option to pass.
  package init(_ fact: String, hint: String) { self.init("\(fact) \(hint)", forClient: fact) }

  package init(stringLiteral text: String) { self.init(text) }

  package static func < (left: Note, right: Note) -> Bool { left.text < right.text }
}

extension Report {
  /// ``notes`` together with their ``noteDetails``.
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
