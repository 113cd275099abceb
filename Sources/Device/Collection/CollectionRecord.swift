import ResidueEssentials
import ResidueModel
import ResiduePlatform

/// The content of `ResidueCollection.plist`, which is saved with each copy from a device or Simulator. It
/// lists what could not be copied, so that a later scan reports those files as gaps.
package struct CollectionRecord {
  static let fileName: String = "ResidueCollection.plist"

  /// Whether the copy ran to its end. The record is first written with false, so an interrupted copy is
  /// marked as incomplete without any clean-up.
  package internal(set) var isComplete: Bool = false
  /// How much of the container the device gave access to. Nil for a Simulator.
  package let scope: ContainerScope?
  /// The files and folders that could not be copied. Paths are relative to the container, or to the
  /// destination for a Simulator. A folder's path ends with `/`.
  package internal(set) var failures: [(path: String, reason: String)] = []

  func write(in folder: String) throws {
    let listed = failures.map { ["Path": $0.path.withVisibleControls, "Reason": $0.reason] }
    let stored = Stored(isComplete: isComplete, scope: scope?.rawValue ?? "simulator", failures: listed)
    try writePropertyList(stored, to: "\(folder)/\(Self.fileName)")
  }

  private struct Stored: Encodable {
    let isComplete: Bool
    let scope: String
    let failures: [[String: String]]

    enum CodingKeys: String, CodingKey {
      case isComplete = "Complete"
      case scope = "Scope"
      case failures = "Failures"
    }
  }
}

func writePropertyList(_ content: some Encodable, to path: String) throws {
  // PropertyListEncoder is used because PropertyListSerialization rejects arrays when the Swift runtime is
  // linked statically.
  let encoder = PropertyListEncoder()
  encoder.outputFormat = .xml
  let data = try encoder.encode(content)
  do {
    try AtomicFile.write(Bytes(data), to: path, ownerOnly: true)
  } catch {
    throw DeviceError("cannot write \(path): \(error)")
  }
}
