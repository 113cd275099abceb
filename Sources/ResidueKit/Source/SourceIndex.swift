import ResidueEssentials
import ResidueModel
import ResiduePlatform

/// The string literals of an app's own code, by their text.
struct SourceIndex {
  struct Literal {
    let file: Int
    let line: Int
    /// The whole line.
    let code: Bytes
  }

  private static let endings: [Bytes] = [
    ".swift", ".m", ".mm", ".h", ".js", ".jsx", ".ts", ".tsx", ".dart", ".kt",
  ]
  /// Build products and dependencies.
  private static let skipped: Set<Bytes> = [
    "Pods", "Carthage", "node_modules", "build", "Build", "dist", "DerivedData", "SourcePackages", "vendor",
    "Vendor", "ThirdParty", "test", "tests", "__tests__",
  ]
  /// A larger file, or a longer line, was generated.
  private static let (largestFile, longestLine): (Int, Int) = (2 << 20, 1000)

  private(set) var paths: [String] = []
  private(set) var literals: [Bytes: [Literal]] = [:]

  init(folder path: String) throws {
    let (top, here) = (try OpenFolder.resolve(path).path, try OpenFolder.resolve(".").path)
    let (own, working) = (top.split(separator: "/"), here.split(separator: "/"))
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
      } else if kind == .file, Self.endings.contains(where: name.hasSuffix),
        case let file = try folder.file(name), file.size <= Self.largestFile
      {
        paths.append(prefix + name.string)
        for (number, line) in try file.readAll().parts(separatedBy: "\n").enumerated()
        where line.count <= Self.longestLine {
          for text in Self.texts(in: line) {
            literals[text, default: []].append(Literal(file: paths.count - 1, line: number + 1, code: line))
          }
        }
      }
    }
  }

  private static func texts(in line: Bytes) -> [Bytes] {
    var (texts, opening, index): ([Bytes], Int?, Int) = ([], nil, 0)
    while index < line.count {
      defer { index += 1 }
      let byte = line[index]
      if let start = opening {
        if byte.is("\\") { index += 1 }
        guard byte == line[start] else { continue }
        texts.append(line.slice(start + 1..<index))
        opening = nil
      } else if byte.is("\"") || byte.is("'") || byte.is("`") {
        opening = index
      } else if byte.is("/") && (line.has("//", at: index) || line.has("/*", at: index))
        || byte.is("*") && line.slice(upTo: index).allSatisfy(\.isSpace)
      {
        break
      }
    }
    return texts
  }
}
