/// One step on the way from a file to a value.
package struct Step: Codable, Hashable, Sendable {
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
    /// A stored value that stands where a key would, as the name in `{"name": …, "value": …}` does. A report has
    /// it as a key, or masks it.
    case label
    /// A position in a list.
    case index
    /// Our own wording, such as "response body" or "free space of page 3".
    case part
  }

  package let kind: Kind
  package let text: String

  package init(_ kind: Kind, _ text: String) {
    self.kind = kind
    self.text = text
  }

  /// The kind is left out, since hashing its name would double the time.
  package func hash(into hasher: inout Hasher) { hasher.combine(text) }

  package static func part(_ text: String) -> Step { Step(.part, text) }
  package static func key(_ name: String) -> Step { Step(.key, name) }
  package static func line(_ number: Int) -> Step { Step(.line, "line \(number)") }
  package static func index(_ position: Int) -> Step { Step(.index, "[\(position)]") }

  package var isName: Bool { kind == .key || kind == .label }

  /// The host of the URL that this step is or holds.
  package var hostOfURL: String? {
    let bytes = Bytes(utf8: text)
    return bytes.find("://").map { scheme in
      Bytes(bytes.slice(from: scheme + 3).prefix { !$0.is("/") && !$0.is(" ") }).string
    }
  }
}

/// The way from a file to a value. It stays in steps until it is printed.
package struct Place: Sendable, Equatable {
  private static let separator: String = " › "

  package let steps: [Step]

  package init(_ steps: [Step]) { self.steps = steps }

  /// For a report without steps. The printed form does not say what each step is.
  package init(printed location: String) {
    steps = location.split(separator: Self.separator).map { .part(String($0)) }
  }

  /// The steps as a reader sees them, with each index against its list: `batch[0]`.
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

  /// The server that the record came from or went to.
  package var host: String? {
    steps.first { $0.kind == .host || $0.kind == .request }.flatMap {
      $0.hostOfURL ?? ($0.kind == .host ? $0.text : nil)
    }
  }
}
