/// The read-only part of a phone's file system, which holds iOS itself. No app can write to it.
package enum SystemVolume {
  /// The volume's top-level folders. The app bundles in `/Applications` are on the volume too.
  private static let folders: Set<Bytes> = Set(
    Lexicon.list("System usr bin sbin Library Developer"))

  /// Returns whether `path` is on the system volume. `roots` are the folders of the evidence that correspond
  /// to `/`, where `.` is the top of the evidence.
  ///
  /// With the root `filesystem1`, `filesystem1/usr/lib` is on the volume and `filesystem1/private/var` is
  /// not.
  package static func contains(_ path: String, below roots: [String]) -> Bool {
    roots.contains { root in
      Bytes.borrowing(path) { path in
        let lead = root == "." ? Bytes() : Bytes(utf8: root + "/")
        guard path.hasPrefix(lead), case let rest = path.slice(from: lead.count) else { return false }
        let slash = rest.find("/") ?? rest.count
        let folder = rest.slice(upTo: slash)
        let below = rest.slice(from: slash + 1)
        let child = below.slice(upTo: below.find("/") ?? below.count)
        // Two kinds of folder are not on the volume: `Applications/com.example.bank`, where an imaging tool
        // may put an app's data, and `System/Volumes`, where other volumes are mounted.
        return folder == "Applications"
          ? child.hasSuffix(".app") : folders.contains(folder) && child != "Volumes"
      }
    }
  }
}
