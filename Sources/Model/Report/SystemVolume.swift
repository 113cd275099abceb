/// The read-only part of a phone's file system, which holds iOS itself. No app can write to it.
package enum SystemVolume {
  /// Its folders at the root of the file system. It also holds the bundles in `Applications`.
  private static let folders: Set<Bytes> = Set(
    Lexicon.list("System usr bin sbin Library Developer"))

  /// Whether `path` lies on the volume. `roots` are the folders that stand for `/`, where `.` is the source's top.
  ///
  /// With the root `filesystem1`, `filesystem1/usr/lib` lies on it, and `filesystem1/private/var` does not.
  package static func holds(_ path: String, below roots: [String]) -> Bool {
    roots.contains { root in
      Bytes.borrowing(path) { path in
        let lead = root == "." ? Bytes() : Bytes(utf8: root + "/")
        guard path.hasPrefix(lead), case let rest = path.slice(from: lead.count) else { return false }
        let slash = rest.find("/") ?? rest.count
        let (folder, below) = (rest.slice(upTo: slash), rest.slice(from: slash + 1))
        let child = below.slice(upTo: below.find("/") ?? below.count)
        // A tool may put an app's data in `Applications/com.example.bank`, and other volumes are mounted in `Volumes`.
        return folder == "Applications"
          ? child.hasSuffix(".app") : folders.contains(folder) && child != "Volumes"
      }
    }
  }
}
