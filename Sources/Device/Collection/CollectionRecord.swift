import Foundation
import ResidueModel
import ResiduePlatform

/// `ResidueCollection.plist`: what a copy lacks, so that a later scan reports it as gaps.
package struct CollectionRecord {
  static let fileName: String = "ResidueCollection.plist"

  /// False until the last file has had its turn, so an interrupted copy needs no clean-up to be marked.
  package internal(set) var isComplete: Bool = false
  package let scope: ContainerScope
  /// Paths are relative to the container; a folder's ends with `/`.
  package internal(set) var failures: [(path: String, reason: String)] = []

  func write(in folder: String) throws {
    let listed = failures.map { ["Path": $0.path.withVisibleControls, "Reason": $0.reason] }
    try writePropertyList(
      ["Complete": isComplete, "Scope": scope.rawValue, "Failures": listed], to: "\(folder)/\(Self.fileName)")
  }
}

func writePropertyList(_ content: [String: Any], to path: String) throws {
  let data = try PropertyListSerialization.data(fromPropertyList: content, format: .xml, options: 0)
  do {
    try AtomicFile.write(Bytes(data), to: path, ownerOnly: true)
  } catch {
    throw DeviceError("cannot write \(path): \(error)")
  }
}
