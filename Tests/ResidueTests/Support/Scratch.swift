import Foundation
import ResidueModel

/// A temporary folder that goes away with the test.
final class Scratch: Sendable {
  let path = FileManager.default.temporaryDirectory.appendingPathComponent("residue-test-\(UUID())").path

  init() throws { try FileManager.default.createDirectory(atPath: path, withIntermediateDirectories: true) }

  deinit { try? FileManager.default.removeItem(atPath: path) }

  subscript(name: String) -> String { "\(path)/\(name)" }

  @discardableResult
  func write(_ name: String, _ bytes: Bytes) throws -> String {
    let file = URL(fileURLWithPath: self[name])
    try FileManager.default.createDirectory(
      at: file.deletingLastPathComponent(), withIntermediateDirectories: true)
    try Data(bytes).write(to: file)
    return file.path
  }

  @discardableResult
  func write(_ name: String, text: String) throws -> String { try write(name, Bytes(utf8: text)) }

  func read(_ name: String) throws -> Bytes { Bytes(try Data(contentsOf: URL(fileURLWithPath: self[name]))) }
}

enum Repository {
  static let root = (0..<4).reduce(URL(fileURLWithPath: #filePath)) { url, _ in
    url.deletingLastPathComponent()
  }.path
}
