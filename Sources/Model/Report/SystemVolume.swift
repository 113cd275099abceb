/// The read-only part of a phone's file system, which holds iOS itself. No app can write to it.
package enum SystemVolume {
  /// Its folders, which lie at the root of the file system.
  private static let folders: Set<Bytes> = Set(
    Lexicon.list("System usr bin sbin Library Applications Developer"))

  /// Whether `path` lies on the volume. `roots` are the folders that stand for `/`, where `.` is the source's top.
  ///
  /// With the root `filesystem1`, `filesystem1/usr/lib` lies on it, and `filesystem1/private/var` does not.
  package static func holds(_ path: String, below roots: [String]) -> Bool {
    roots.contains { root in
      Bytes.borrowing(path) { path in
        let lead = root == "." ? Bytes() : Bytes(utf8: root + "/")
        guard path.hasPrefix(lead), case let rest = path.slice(from: lead.count) else { return false }
        return folders.contains(rest.slice(upTo: rest.find("/") ?? rest.count))
      }
    }
  }
}
