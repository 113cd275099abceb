import ResidueEssentials
import ResidueModel
import ResiduePlatform

/// An app's source files and Core Data models, with an index of the string literals in the code.
struct SourceIndex {
  /// A line of a source file. `file` is an index in ``SourceIndex/paths``, and `line` counts from 1.
  struct CodeLine {
    let file: Int
    let line: Int
    /// The text of the whole line.
    let code: Bytes

    func contains(anyOf texts: [Bytes]) -> Bool { texts.contains { code.find($0) != nil } }
  }

  private static let extensions: [Bytes] = [
    ".swift", ".m", ".mm", ".h", ".js", ".jsx", ".ts", ".tsx", ".dart", ".kt",
  ]
  /// The folders of build products, dependencies and tests, which are not indexed.
  private static let skipped: Set<Bytes> = [
    "Pods", "Carthage", "node_modules", "build", "Build", "dist", "DerivedData", "SourcePackages", "vendor",
    "Vendor", "ThirdParty", "test", "tests", "__tests__",
  ]
  /// The size above which a file is taken to be generated, and is skipped.
  private static let largestFile: Int = 2 << 20
  /// The length above which a line is taken to be generated, and is skipped.
  private static let longestLine: Int = 1000

  /// The paths of the indexed files, relative to the working directory.
  private(set) var paths: [String] = []
  /// The contents of each file in ``paths``.
  private(set) var texts: [Bytes] = []
  /// The lines on which each string literal appears, by the literal's text.
  private(set) var literals: [Bytes: [CodeLine]] = [:]

  init(folder path: String) throws {
    let top = try OpenFolder.resolve(path).path
    let here = try OpenFolder.resolve(".").path
    let own = top.split(separator: "/")
    let working = here.split(separator: "/")
    let shared = zip(own, working).prefix { $0 == $1 }.count
    let prefix = (Array(repeating: "..", count: working.count - shared) + own.dropFirst(shared)).map {
      $0 + "/"
    }.joined()
    try add(OpenFolder(path: top), at: prefix)
  }

  private mutating func add(_ folder: OpenFolder, at prefix: String) throws {
    for (name, kind) in try folder.entries() where !name.hasPrefix(".") {
      if kind == .folder, !Self.skipped.contains(name), !name.hasSuffix("Tests"), !name.hasSuffix("framework")
      {
        try add(folder.folder(name), at: prefix + name.string + "/")
      } else if kind == .file, case let isModel = name == "contents" && prefix.hasSuffix(".xcdatamodel/"),
        isModel || Self.extensions.contains(where: name.hasSuffix), case let file = try folder.file(name),
        file.size <= Self.largestFile
      {
        paths.append(prefix + name.string)
        texts.append(try file.readAll())
        for line in isModel ? [] : lines(of: paths.count - 1) {
          for text in Self.stringLiterals(in: line.code) { literals[text, default: []].append(line) }
        }
      }
    }
  }

  /// Returns a file's lines, except `//` comments and overlong lines.
  func lines(of file: Int) -> [CodeLine] {
    texts[file].parts(separatedBy: "\n").enumerated()
      .filter { $1.count <= Self.longestLine && !$1.trimmed.hasPrefix("//") }
      .map { CodeLine(file: file, line: $0 + 1, code: $1) }
  }

  /// Returns the string literals on a line, up to the start of any comment.
  private static func stringLiterals(in line: Bytes) -> [Bytes] {
    var texts: [Bytes] = []
    var openingQuote: Int?
    var index: Int = 0
    while index < line.count {
      defer { index += 1 }
      let byte = line[index]
      if let start = openingQuote {
        if byte.is("\\") { index += 1 }
        guard byte == line[start] else { continue }
        texts.append(line.slice(start + 1..<index))
        openingQuote = nil
      } else if byte.is("\"") || byte.is("'") || byte.is("`") {
        openingQuote = index
      } else if byte.is("/") && (line.has("//", at: index) || line.has("/*", at: index))
        || byte.is("*") && line.slice(upTo: index).allSatisfy(\.isSpace)
      {
        break
      }
    }
    return texts
  }
}
