import ResidueFormats
import ResidueModel

/// A node in the tree of a Firebase Realtime Database.
///
/// The tree has no schema, so its structure must show which keys are ids and which are field names. Given
/// `users/mara/{name,phone}` and `users/noor/{name,phone}`, the children of `users` have the same fields, so
/// `mara` and `noor` are ids.
final class RealtimeNode {
  /// Words that name a secret. In `keys/apiToken/value`, `apiToken` stays a field name even if `keys` looks
  /// like a collection, because rules need that name to recognise the secret.
  private static let secretWords: Tag = .credential + .keyMaterial + "pin"

  private(set) var children: [Bytes: RealtimeNode] = [:]
  /// The newest write to this node, or nil if the node is not a leaf. The value is `.null` if the write
  /// deleted the leaf.
  private(set) var latest: (sequence: UInt64, value: Value)?

  /// What this node's key looks like, cached because every leaf below the node needs it. Nil until first
  /// needed.
  private var kindOfKey: (isGenerated: Bool, isID: Bool, namesSecret: Bool)?

  /// The keys of this node's children that are not ids: `name` and `phone` for `{name, phone}`. If every key
  /// is an id, the first child's names stand in, with a `/` in front: `{42: {text}}` gives `/text`.
  private lazy var fieldNames: Set<Bytes> = {
    let names = Set(children.keys.filter { !Self.isID($0) })
    guard names.isEmpty, let first = children.min(by: { $0.key.lexicographicallyPrecedes($1.key) }) else {
      return names
    }
    return Set(
      first.value.fieldNames.prefix(first.value.fieldNames.count <= 256 ? 256 : 0).map {
        Bytes(joining: ["/", $0])
      })
  }()

  /// Whether this node is a collection: most of its children have ids as keys, or have much the same fields.
  private lazy var holdsRecords: Bool = {
    if children.keys.count(where: Self.isID) * 2 > children.count { return true }
    var counts: [Bytes: Int] = [:]
    for child in children.values { for name in child.fieldNames { counts[name, default: 0] += 1 } }
    let common = Set(counts.filter { $0.value * 2 > children.count }.keys)
    let alike = children.values.count {
      !$0.fieldNames.isEmpty && $0.fieldNames.count(where: common.contains) * 2 >= $0.fieldNames.count
    }
    return alike * 2 > children.count && alike >= (common.count > 1 ? 2 : 3)
  }()

  /// Returns whether `key` is clearly an id: it is generated, such as `42`, or has a character that a
  /// programmer would not use in a field name, such as the space in `Mara Lind`.
  static func isID(_ key: Bytes) -> Bool {
    isGenerated(key) || !key.allSatisfy { $0.isAlphanumeric || "_-.$".utf8.contains($0) }
  }

  /// Returns whether `key` is a `childByAutoId()` id (20 characters that start with a dash), an e-mail
  /// address, or only numbers, UUIDs and the like.
  private static func isGenerated(_ key: Bytes) -> Bool {
    key.count == 20 && key.hasPrefix("-") || key.holds("@")
      || key.allSatisfy { $0 < 0x80 } && !LocationTemplate.of(key.string).utf8.contains(where: \.isLetter)
  }

  func add(_ leaf: RealtimeLeaf, sequence: UInt64) {
    var node = self
    for key in leaf.path {
      let child = node.children[key] ?? RealtimeNode()
      node.children[key] = child
      node = child
    }
    if sequence >= node.latest?.sequence ?? 0 { node.latest = (sequence, leaf.value) }
  }

  subscript(path: some Sequence<Bytes>) -> RealtimeNode? { path.reduce(Optional(self)) { $0?.children[$1] } }

  /// Returns the path of the record that holds the leaf at `path`, which ends at the last id: `users/42` for
  /// `users/42/address/city`. The result is empty if the path has no id. Call this on the root node.
  func recordPath(ofLeafAt path: [Bytes]) -> [DocumentTables.Segment] {
    var node: RealtimeNode? = self
    var segments: [DocumentTables.Segment] = []
    for (index, key) in path.enumerated() {
      let child = node?.children[key]
      let kind =
        child?.kindOfKey ?? (Self.isGenerated(key), Self.isID(key), Lexicon.split(key).has(Self.secretWords))
      child?.kindOfKey = kind
      // The last key of a path is a field name unless it is generated, even if it has a space, as `API key`
      // does.
      let isID =
        kind.isGenerated
        || index < path.count - 1 && (index > 0 && node?.holdsRecords == true || kind.isID)
          && !kind.namesSecret
      segments.append((key, isID))
      node = child
    }
    return Array(segments[..<(segments.lastIndex(where: \.isID).map { $0 + 1 } ?? 0)])
  }
}
