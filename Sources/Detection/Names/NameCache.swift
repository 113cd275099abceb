import ResidueModel

/// Remembers what names mean. The same few keys come back in every row and every document.
final class NameCache {
  final class Entry {
    let name: Bytes
    let meaning: NameMeaning
    /// Set once the name itself has been searched and held nothing.
    var isHarmless: Bool = false
    /// Equal for names that differ only by an id or a number.
    private(set) lazy var templateHash: Int = PlaceTemplate.of(name.string).hashValue

    init(name: Bytes, meaning: NameMeaning) {
      self.name = name
      self.meaning = meaning
    }
  }

  private let index: NameIndex
  /// Direct-mapped, so that a file with a million keys cannot grow it.
  @exclusivity(unchecked) private var slots: [Entry?] = Array(repeating: nil, count: 1 << 13)
  @exclusivity(unchecked) private var columns: [String: Entry] = [:]

  init(_ index: NameIndex) { self.index = index }

  func entry(for name: Bytes) -> Entry {
    let hash = name.slice(upTo: 256).reduce(UInt64(0)) { ($0 ^ UInt64($1)) &* 0x9E37_79B9_7F4A_7C15 }
    let slot = Int(hash >> 51)
    if let entry = slots[slot], entry.name == name { return entry }
    let entry = Entry(name: name.detached, meaning: index.meaning(of: name, isCookie: false))
    if name.count <= 256 { slots[slot] = entry }
    return entry
  }

  func entry(for name: String) -> Entry {
    if let entry = columns[name] { return entry }
    if columns.count > 4096 { columns.removeAll() }
    let entry = entry(for: Bytes(utf8: name))
    columns[name] = entry
    return entry
  }

  /// `header` holds the cookies and attributes of the header that it came in.
  func meaning(
    ofCookie name: Bytes, host: @autoclosure () -> String?, header: [(name: Bytes, value: Bytes)] = []
  ) -> NameMeaning {
    index.meaning(
      of: name, isCookie: true, isSignIn: SignInCookies.includes(name, host: host, header: header))
  }
}
