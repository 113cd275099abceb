import ResidueModel

/// The location of a table in its file, and the features that come from the names that lead to it.
struct TableAddress {
  /// The hashes of the store and of each prefix of the table's key path. For the path `chats › messages`,
  /// these are the hashes of the store, of `chats` and of `chats › messages`.
  let locationHashes: [Int]
  /// The location hash of the nearest enclosing list item or database row, or of the table itself if there is
  /// none.
  let recordHash: Int
  /// A hash of the table's file and location that is the same in every process. Only `residue logout` needs
  /// it, so it is 0 in other scans.
  let salt: Int
  /// The keys that lead from the store to the table, nearest first.
  let keys: [NameCache.Entry]
  let isInList: Bool
  /// Whether the rows are a list's items, or come from keys or files whose names differ only by an id.
  let actsAsList: Bool
  let isInQuery: Bool
  let isInPreferences: Bool
  let features: [Feature]
  /// The file and key of the table's first row. Nil once a row has come from a different file or key.
  let firstOrigin: Origin?

  struct Origin: Equatable {
    /// The index of the file among the similar files that are read together.
    let file: Int
    /// The key that the row is stored directly under, if any.
    let key: Bytes?
  }

  /// Creates the address of the record that the walker is in. `store` is the hash of that record's identity.
  ///
  /// Pass nil for `origin` if the rows come from several similar files or keys. They then get the features of
  /// a list's items, so `people/7f3a9c21.json` and the key `people:7f3a9c21` are treated like `people.json`.
  init(at position: Position, origin: Origin?, store: Int, names: NameCache, isSalted: Bool) {
    let moves = position.moves
    let identity = position.record?.identity ?? []
    let path = Bytes(utf8: position.filePath())
    firstOrigin = origin
    let hashes = moves.reduce(into: [store]) {
      $0.append(Profiler.hash($0[$0.count - 1], then: $1.hash(by: names)))
    }
    let keys = moves.reversed().map(\.columnStep).filter { $0.isName && !$0.text.hasPrefix("#") }.map {
      names.entry(for: $0.text)
    }
    self.locationHashes = hashes
    self.keys = keys
    recordHash =
      moves.lastIndex(where: \.isToItem).map { hashes[$0 + 1] } ?? hashes[identity.isEmpty ? moves.count : 0]
    salt =
      isSalted
      ? Bytes(
        utf8: ([path.string] + identity + keys.map(\.name.string)).map { LocationTemplate.of($0) }.joined(
          separator: "\0")
      ).valueHash : 0
    isInList = moves.last?.isToItem ?? !identity.isEmpty
    actsAsList = isInList || origin == nil && keys.first?.template.contains("*") != false
    isInQuery = position.url != nil
    isInPreferences = path.find("Preferences/") != nil
    let stores =
      (position.url.map { [$0] } ?? []) + identity.reversed().filter { $0 != "POST" }.map(Bytes.init(utf8:))
    let named = origin == nil ? keys.map { names.entry(for: Self.words(of: $0.template)) } : keys
    let around =
      named.filter { $0.name != "*" && (origin != nil || !$0.name.isEmpty) }.prefix(8)
      + stores.flatMap(Self.segments).map(names.entry(for:))
    let file = origin == nil ? Self.name(ofSimilarFiles: path) : Self.stem(of: path)
    features =
      around.prefix(1).map { Feature(.parent, $0.phrase) } + around.map { Feature(.around, $0.phrase) }
      + [Feature(.file, names.entry(for: file).phrase)]
  }

  private static func stem(of path: Bytes) -> Bytes {
    let file = path.slice(from: path.lastIndex(of: "/").map { $0 + 1 } ?? 0)
    return file.slice(upTo: file.lastIndex(of: ".") ?? file.count)
  }

  /// Returns a common name for similar files, from the last component of `path` that has an id: the words
  /// beside the id, or else the folder above. `person_1042.json` gives `person`, and
  /// `people/7f3a9c21/info.json` gives `people`.
  private static func name(ofSimilarFiles path: Bytes) -> Bytes {
    let names = ([stem(of: path)] + path.parts(separatedBy: "/").dropLast().reversed()).map {
      SimilarNames.template(of: $0.string)
    }
    return names.drop { !$0.contains("*") }.map(words).first { !$0.isEmpty } ?? stem(of: path)
  }

  /// Removes the `*` that stands for an id, and any outer punctuation: `people:*` gives `people`.
  private static func words(of template: String) -> Bytes {
    Bytes(utf8: template.replacing("*", with: "").trimming { !$0.properties.isAlphabetic })
  }

  /// Returns the last three segments of a URL's path, last first: `https://a.example/chats/42/messages` gives
  /// `messages` and `chats`, since numbers are skipped. An SQL table's name is returned as it is.
  private static func segments(of store: Bytes) -> [Bytes] {
    let parts = store.slice(upTo: store.find("?") ?? store.count).parts(separatedBy: "/").filter {
      !$0.isEmpty
    }
    return parts.dropFirst(store.find("://") == nil ? 0 : 2).filter {
      $0.contains { $0.isLetter || $0 >= 0x80 }
    }
    .suffix(3).reversed()
  }
}

extension Position.Move {
  /// Returns a hash that is equal for keys that differ only by an id. Returns nil for a list index, because
  /// all items of a list share one location.
  func hash(by names: NameCache) -> Int? {
    switch self {
    case .key(let key), .label(let key): names.entry(for: key).templateHash
    case .name(let name), .part(let name): names.entry(for: name).templateHash
    case .index, .earlier: nil
    case .entry: 1
    case .field(let number): number + 2
    }
  }

  var key: Bytes? {
    switch self {
    case .key(let key), .label(let key): key
    default: nil
    }
  }

  /// Whether the move leads to an item of a list or an entry of a dictionary.
  fileprivate var isToItem: Bool {
    switch self {
    case .index, .entry: true
    default: false
    }
  }
}
