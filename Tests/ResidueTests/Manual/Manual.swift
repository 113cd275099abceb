import Foundation

/// The Markdown pages of the repository.
enum Manual {
  /// Returns the text of a page, given its path from the repository's root.
  static func page(_ path: String) throws -> String {
    try String(contentsOfFile: "\(Repository.root)/\(path)", encoding: .utf8)
  }

  static func paths() throws -> [String] {
    let docs = try FileManager.default.subpathsOfDirectory(atPath: Repository.root + "/docs")
    return docs.filter { $0.hasSuffix(".md") }.map { "docs/" + $0 } + [
      "README.md", "CHANGELOG.md", "ARCHITECTURE.md", "CONTRIBUTING.md", "Samples/README.md",
      "Training/README.md",
    ]
  }
}
