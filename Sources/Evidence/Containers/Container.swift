/// A folder that iOS gives to an app, an app group, a plug-in or an app's bundle.
///
/// Ids are not unique: an app's data container and its bundle container both have the id `com.example.bank`.
package struct Container: Sendable, Equatable {
  package enum Kind: String, Sendable, CaseIterable { case app, group, plugin, bundle }

  package internal(set) var id: String
  package internal(set) var kind: Kind
  /// False if the container's id could not be determined, in which case ``id`` is the name of its folder.
  package internal(set) var isIdentified: Bool = true
  /// Whether the container has a metadata plist but is still unidentified, because no id can be read from it.
  package internal(set) var hasDamagedMetadata: Bool = false
  /// Whether the container came from a backup or from file sharing, and so lacks folders such as the caches.
  package internal(set) var isInBackup: Bool = false
  /// Whether the container is the bundle of an app that ships with iOS, such as `/Applications/Setup.app`.
  package internal(set) var isOnSystemVolume: Bool = false
  /// The folder names in an unidentified container's path, which `--app` can match, since a tool may have
  /// named one of them `com.example.bank`. Empty for an identified container.
  var foldersAbove: [String] = []
  /// The id of the app that a group or plug-in belongs to. Nil for other kinds, or if the owner is unknown.
  package internal(set) var owner: String?
  /// The app's display name, if its bundle is in the evidence.
  package internal(set) var name: String?
  package internal(set) var version: String?
  /// Whether the Files app or a paired computer can open the app's Documents folder.
  package internal(set) var sharesFiles: Bool = false
  /// Whether the id came only from a list of installed apps, and from nothing inside the container.
  package internal(set) var isNamedOnlyByDevice: Bool = false
  /// Whether the id came only from a forensic tool: from its list of apps, or from a folder that it named.
  package internal(set) var isNamedOnlyByVendor: Bool = false
  /// The path in the evidence at which a forensic tool saved the files that the app shares, such as
  /// `iPhoneDump/Applications/com.example.bank`. They are reported under `Documents`. Nil for other
  /// containers.
  package internal(set) var sharedDocuments: String?

  package var belongsToApple: Bool {
    ["com.apple.", "group.com.apple.", "systemgroup.com.apple."].contains(where: id.hasPrefix)
  }
}
