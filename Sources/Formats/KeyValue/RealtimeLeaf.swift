import ResidueModel

/// One string, number or boolean in the local cache of Firebase's Realtime Database.
///
/// The key `/server_cache//users/mara/age/` with the value `41` is the leaf at `["users", "mara", "age"]`.
/// Format: https://github.com/firebase/firebase-ios-sdk, `FLevelDBStorageEngine.m`
package struct RealtimeLeaf {
  /// The limit on a path's depth. Firebase allows only 32 levels, so no real path reaches it.
  private static let maxDepth: Int = 64
  /// The limit on a path's bytes, needed because every leaf holds a copy of its path. Firebase allows only
  /// 768.
  private static let maxPathLength: Int = 1024
  private static let cachePrefix: Bytes = "/server_cache/"

  package let path: [Bytes]
  package let value: Value

  /// Parses an entry of the server cache, and returns nil for any other key. A deleted leaf has a null value.
  package init?(cached write: LevelDBFile.Write) {
    guard write.key.hasPrefix(Self.cachePrefix) else { return nil }
    let value = write.value.map { stored -> Value in
      let parsed = JSONDocument.parse(stored)
      return parsed.isComplete ? parsed.value : .data(stored)
    }
    self.init(Self.segments(of: write.key.slice(from: Self.cachePrefix.count)), value ?? .null)
    guard (1...Self.maxDepth).contains(path.count) else { return nil }
  }

  private init(_ path: [Bytes], _ value: Value) {
    self.path = path
    self.value = value
  }

  /// Returns the leaves of a write that the server has not confirmed, or nil for any other entry. Such a
  /// write looks like `{"id":1,"path":"/users/mara/","o":{"age":41}}`.
  package static func leaves(ofPending write: LevelDBFile.Write) -> [RealtimeLeaf]? {
    guard write.key.allSatisfy(\.isDigit), let stored = write.value, stored.hasPrefix("{"),
      case let parsed = JSONDocument.parse(stored), parsed.isComplete, parsed.value.members?.count == 3,
      parsed.value["id"]?.int != nil, let path = parsed.value["path"]?.bytes,
      let tree = parsed.value["o"] ?? parsed.value["m"]
    else { return nil }
    var leaves: [RealtimeLeaf] = []
    func add(_ value: Value, at path: [Bytes]) -> Bool {
      guard path.count <= maxDepth, path.reduce(0, { $0 + $1.count }) <= maxPathLength else { return false }
      // A map such as `{".sv":"timestamp"}` is a placeholder that the server fills in, so it counts as a
      // leaf.
      guard let members = value.members, !members.isEmpty, value[".sv"] == nil else {
        leaves.append(RealtimeLeaf(path, value))
        return !path.isEmpty
      }
      return members.allSatisfy { add($0.value, at: path + segments(of: $0.key)) }
    }
    return add(tree, at: segments(of: path)) ? leaves : nil
  }

  /// Splits a path at `/`, dropping `.value`. Firebase stores `age` as `age/.value` if the node has
  /// a priority.
  private static func segments(of path: Bytes) -> [Bytes] {
    path.parts(separatedBy: "/").filter { !$0.isEmpty && $0 != ".value" }
  }
}
