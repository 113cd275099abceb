import ResidueModel

/// A sample input for a rule or an exception, which the tests scan to check it.
package struct Example: Sendable, ExpressibleByStringInterpolation {
  private static let arrow: Bytes = " ← "

  /// The input: either plain text, or a named value written as `name ← value`.
  package let text: String
  private let path: String
  private let host: String?

  /// `path` and `host` are for examples of exceptions that depend on the file or the server.
  package init(_ text: String, path: String = "", host: String? = nil) {
    self.text = text
    self.path = path
    self.host = host
  }

  package init(stringLiteral text: String) { self.init(text) }

  /// Scans the example and returns its matches, after `Judge` has applied the exceptions and its other
  /// checks.
  package func matches(by detector: Detector) -> [Match] {
    let bytes = Bytes(utf8: text)
    let named = bytes.find(Self.arrow).map {
      Field(bytes.slice(upTo: $0).string, .text(bytes.slice(from: $0 + Self.arrow.count)))
    }
    let location = host.map { [LocationStep(.host, $0)] } ?? []
    let walker = Walker(detector)
    walker.begin(size: bytes.count, path: path)
    var file = FileObservations(detector)
    file.add(
      walker.searchFields(
        of: Record(location: location, fields: [named ?? Field("", .text(bytes))], encodings: [])))
    let judged = FileMatches(path: path, container: nil, matches: file.judged(with: walker.takeColumns()))
    return Judge.judgeApp(
      AppScope([judged], of: (family: nil, isSelected: true, sharesFiles: false), by: detector))[0].matches
  }

  package func rules(by detector: Detector) -> [RuleID] {
    matches(by: detector).map { detector.rules[$0.rule].ruleID }
  }
}
