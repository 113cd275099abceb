import ResidueModel

/// The URL paths that appear as literals in an app's source code, such as `"/v1/users/\(id)/cards"`.
struct RequestPaths {
  private struct Entry {
    /// The path's segments. A nil segment is one that the code interpolates.
    let segments: [Bytes?]
    let host: Bytes?
    let literal: SourceIndex.CodeLine

    var constants: Int { segments.count { $0 != nil } }

    /// Returns whether the literal matches the end of `path`. A literal with a host must match the host and
    /// the whole path.
    func isEnd(of path: [Bytes?], on server: Bytes?) -> Bool {
      guard segments.count <= path.count else { return false }
      if let host, host != server || segments.count != path.count { return false }
      return zip(segments, path.suffix(segments.count)).allSatisfy { own, other in own == nil || own == other
      }
    }
  }

  /// A literal without a slash, such as `"login"`, counts as a URL path if its line has one of these words
  /// and none of ``fileHints``.
  private static let hints: Set<String> = [
    "path", "endpoint", "route", "url", "get", "post", "put", "request",
  ]
  private static let fileHints: Set<String> = ["directory", "dir", "folder", "file", "documents", "caches"]

  /// The path literals, by their last constant segment.
  private let entries: [Bytes: [Entry]]

  init(_ index: SourceIndex) {
    var entries: [Bytes: [Entry]] = [:]
    let isRouter: [Bool] = index.texts.map { $0.find("var path:") != nil }
    for (text, lines) in index.literals where text.count <= 200 {
      guard let (host, segments) = Self.parts(of: text), let last = segments.compactMap(\.self).last else {
        continue
      }
      for line in lines
      where text.holds("/") || Self.namesPath(line.code, isInRouter: isRouter[line.file]) {
        entries[last, default: []].append(Entry(segments: segments, host: host, literal: line))
      }
    }
    self.entries = entries
  }

  /// Returns the lines whose literals match the most segments at the end of a request's path. For the
  /// `request` `GET https://…/v1/users/me`, the literal `"users/me"` wins over `"/me"`.
  func literals(of request: String) -> [SourceIndex.CodeLine] {
    guard let address = request.split(separator: " ").first(where: { $0.contains("://") }),
      let (host, segments) = Self.parts(of: Bytes(utf8: String(address)))
    else { return [] }
    let candidates: [Entry] = Set(segments.compactMap(\.self)).flatMap { entries[$0] ?? [] }
    let fitting = candidates.filter { $0.isEnd(of: segments, on: host) }
    let most = fitting.map(\.constants).max()
    return fitting.filter { $0.constants == most }.map(\.literal)
  }

  /// Returns whether a line of code looks as if it gives a URL path. `isInRouter` means that the file has a
  /// `var path`, whose `case` lines each return a path.
  private static func namesPath(_ code: Bytes, isInRouter: Bool) -> Bool {
    if isInRouter, code.trimmed.hasPrefix("case ."), code.holds(":") { return true }
    let words = Lexicon.split(code.string)
    return !hints.isDisjoint(with: words) && fileHints.isDisjoint(with: words)
  }

  /// Splits a URL or path into its host and segments, or returns nil if it has a space. An interpolated base,
  /// as in `\(base)/me`, is dropped.
  private static func parts(of text: Bytes) -> (host: Bytes?, segments: [Bytes?])? {
    let address = text.slice(upTo: text.find("?") ?? text.count)
    guard !address.holds(" ") else { return nil }
    let scheme = address.find("://")
    let names: [Bytes] = address.slice(from: scheme.map { $0 + 3 } ?? 0).parts(separatedBy: "/")
    let segments: [Bytes?] = names.filter { !$0.isEmpty }.map { name in
      let isFilledIn = name.hasPrefix(":") || name.contains { "\\${%".utf8.contains($0) }
      return isFilledIn ? nil : name
    }
    guard scheme != nil else { return (nil, Array(segments.drop { $0 == nil })) }
    return (segments.first ?? nil, Array(segments.dropFirst()))
  }
}
