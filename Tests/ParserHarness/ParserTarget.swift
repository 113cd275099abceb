import ResidueCarvers
import ResidueModel

/// One parser as the fuzzer and the property tests drive it. It may throw; it must not trap or run long.
package struct ParserTarget: Sendable {
  package let name: String
  package let run: @Sendable (Bytes) throws -> Void

  package init(_ name: String, run: @escaping @Sendable (Bytes) throws -> Void) {
    self.name = name
    self.run = run
  }

  /// Drives the built-in carver that claims the input at `path`. The bytes after each ``separator`` in the
  /// input become the next of `companions`, which are whole paths.
  package init(_ name: String, path: String, companions: [String] = []) {
    self.init(name) { input in
      var files: [String: Bytes] = [:]
      var rest = input
      for next in [path] + companions where !rest.isEmpty {
        let end = rest.find(Self.separator) ?? rest.count
        files[next] = rest.slice(upTo: end).detached
        rest = rest.slice(from: end + Self.separator.count)
      }
      _ = Carving(path, among: files)
    }
  }

  package static let separator: Bytes = "--next file--"

  package static let all: [ParserTarget] = [
    documents, archives, databases, systemStores, keyValueStores, images,
  ].flatMap { $0 }

  package static func named(_ name: String) -> ParserTarget? { all.first { $0.name == name } }
}
