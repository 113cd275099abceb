import ResidueModel

/// Why nothing could be audited, in one line that says what to do.
package struct EvidenceError: Error, CustomStringConvertible {
  package let description: String

  package init(_ message: String) { description = message.withVisibleControls }
}

/// The folder that iOS gives an app, an app group, a plug-in or an app's bundle. Two may share an id.
package struct Container: Sendable, Equatable {
  package enum Kind: String, Sendable, CaseIterable { case app, group, plugin, bundle }

  package internal(set) var id: String
  package internal(set) var kind: Kind
  /// False when nothing named the container and ``id`` is its folder's name.
  package internal(set) var isIdentified: Bool = true
  /// Set when its metadata plist is there but names nobody, and nothing else does.
  package internal(set) var hasLostItsName: Bool = false
  /// Whether it is a backup's domain, which lacks what backups leave out.
  package internal(set) var isInBackup: Bool = false
  /// Whether it is the bundle of an app that ships with iOS, such as `/Applications/Setup.app`.
  package internal(set) var isOnSystemVolume: Bool = false
  /// The names of the folders above a nameless one, where a tool may have put the app's id.
  var foldersAbove: [String] = []
  /// The app that a group or plug-in belongs to.
  package internal(set) var owner: String?
  package internal(set) var name: String?
  package internal(set) var version: String?
  /// Whether the Files app and a paired computer can open its Documents.
  package internal(set) var sharesFiles: Bool = false
  /// Set when only the device's list of apps names it.
  package internal(set) var isNamedOnlyByDevice: Bool = false
  /// Set when only a forensic tool's list of apps, or the tool's name for a folder, names it.
  package internal(set) var isNamedOnlyByVendor: Bool = false
  /// Where a logical extraction keeps the files that are reported under `Documents`, relative to the source.
  package internal(set) var sharedDocuments: String?

  package var isApples: Bool {
    ["com.apple.", "group.com.apple.", "systemgroup.com.apple."].contains(where: id.hasPrefix)
  }
}

/// A folder that holds files.
package struct EvidenceFolder: Sendable {
  package let container: Int?
  /// Relative to the container, or to the source outside any container. The top is the empty path.
  package let path: String
  /// The regular files, in order of name. An archive may hold a name twice.
  package let files: [EvidenceFile]
  /// Relative to the source.
  let listedPath: String
  let isInBackup: Bool

  /// The indices of ``files`` as they lie in the source. A compressed tar is quickest to read in this order.
  package var readingOrder: [Int] { files.indices.sorted { files[$0].handle < files[$1].handle } }
}

package struct EvidenceFile: Sendable {
  /// Bytes that are not UTF-8 are written as `\xNN`.
  package let name: String
  /// How its store finds it.
  let handle: Int
}

package struct OpenFile {
  package let source: any ByteSource
  /// Seconds since 1970.
  package let modified: Int?
  /// The data-protection class, from 1 (complete) to 4 (none), where the source records it.
  package internal(set) var protectionClass: Int?
}
