/// One component of a ``Location``, such as a table, a row or a key.
package struct LocationStep: Codable, Hashable, Sendable {
  package enum Kind: String, Codable, Sendable, CaseIterable {
    /// A cookie's host or a web origin.
    case host
    /// A cached request: its method and its address.
    case request
    case table
    case row
    case line
    /// The app's own name for a value: a key, column, header or archive member.
    case key
    /// A stored value that acts as a key, such as `pin` in `{"name": "pin", "value": "4816"}`. It may be the
    /// user's own text, so a report may mask it.
    case label
    /// A position in a list.
    case index
    /// A description that residue supplies, such as "response body" or "free space of page 3".
    case part
  }

  package let kind: Kind
  package let text: String

  package init(_ kind: Kind, _ text: String) {
    self.kind = kind
    self.text = text
  }

  /// Hashes only the text, because also hashing the kind's raw value would double the time.
  package func hash(into hasher: inout Hasher) { hasher.combine(text) }

  package static func part(_ text: String) -> LocationStep { LocationStep(.part, text) }
  package static func key(_ name: String) -> LocationStep { LocationStep(.key, name) }
  package static func line(_ number: Int) -> LocationStep { LocationStep(.line, "line \(number)") }
  package static func index(_ position: Int) -> LocationStep { LocationStep(.index, "[\(position)]") }

  package var isName: Bool { kind == .key || kind == .label }

  /// The host of the URL in this step's text. Nil if the text contains no URL.
  package var hostOfURL: String? {
    let bytes = Bytes(utf8: text)
    return bytes.find("://").map { scheme in
      Bytes(bytes.slice(from: scheme + 3).prefix { !$0.is("/") && !$0.is(" ") }).string
    }
  }
}

/// The position of a value within its file, as a list of steps.
///
/// The steps `.key("batch")`, `.index(0)` and `.key("token")` are printed as `batch[0] › token`.
package struct Location: Sendable, Equatable {
  private static let separator: String = " › "

  package let steps: [LocationStep]

  package init(_ steps: [LocationStep]) { self.steps = steps }

  /// Parses a printed location such as `user › token`, for stored reports that lack ``Occurrence/steps``. The
  /// text does not say what kind each step is, so every step becomes a `.part`.
  package init(printed location: String) {
    steps = location.split(separator: Self.separator).map { .part(String($0)) }
  }

  /// The text of each step, with an index attached to the name of its list, as in `batch[0]`.
  package var words: [String] {
    steps.reduce(into: []) { words, step in
      if step.kind == .index, !words.isEmpty {
        words[words.count - 1] += step.text
      } else {
        words.append(step.text)
      }
    }
  }

  package var printed: String { words.joined(separator: Self.separator) }

  /// The server that the record came from or was sent to. Nil if no step names a server.
  package var host: String? {
    steps.first { $0.kind == .host || $0.kind == .request }.flatMap {
      $0.hostOfURL ?? ($0.kind == .host ? $0.text : nil)
    }
  }
}
