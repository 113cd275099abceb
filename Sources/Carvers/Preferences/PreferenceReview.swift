import ResidueFormats
import ResidueModel

/// Finds weak security practice in an app's preferences, from their keys and structure rather than from a
/// secret value.
///
/// It reports a boolean that controls a security feature, such as `isPINRequired` (but not `pinnedTab`), and
/// a dictionary that holds an IV, a salt and a ciphertext together.
struct PreferenceReview {
  private static let maxDepth: Int = 8
  private static let maxFacts: Int = 1000

  private var facts: [Fact] = []
  /// The work that the review may still do: one unit for each value, and one for each 8 bytes parsed. A depth
  /// limit alone is not enough, because archives can share and nest their objects.
  private var budget: Int = 2_000_000

  static func facts(in preferences: Value) -> [Fact] {
    var review = PreferenceReview()
    review.visit(preferences, at: [], depth: 0)
    return review.facts
  }

  private mutating func visit(_ value: Value, at path: [Bytes], depth: Int) {
    budget -= 1
    guard depth < Self.maxDepth, budget > 0, facts.count < Self.maxFacts else { return }
    if Self.isBoolean(value), Self.namesSecuritySwitch(path) {
      note(.securitySwitch, at: path)
    }
    switch KeyedArchive.resolve(value) ?? value {
    case .map(let members):
      if let vector = Self.vectorBesideCiphertext(in: members) {
        note(.vectorBesideCiphertext, at: path + [vector])
      }
      for member in members { visit(member.value, at: path + [member.key], depth: depth + 1) }
    case .list(let items):
      for item in items where item.members != nil { visit(item, at: path, depth: depth + 1) }
    case .data(let bytes) where bytes.hasPrefix(PropertyList.binaryMagic):
      budget -= bytes.count / 8
      visit(PropertyList.salvage(bytes).value, at: path, depth: depth + 1)
    case .data(let bytes) where bytes.hasPrefix("{"), .text(let bytes) where bytes.hasPrefix("{"):
      budget -= bytes.count / 8
      visit(JSONDocument.parse(bytes).value, at: path, depth: depth + 1)
    default: break
    }
  }

  private mutating func note(_ rule: RuleID, at path: [Bytes]) {
    let fact = Fact(rule, keyPath: path.map(\.string))
    if !facts.contains(fact) { facts.append(fact) }
  }

  private static func isBoolean(_ value: Value) -> Bool {
    switch value {
    case .bool, .integer(0), .integer(1): true
    case .text(let text) where text.count <= 5:
      ["yes", "no", "true", "false", "0", "1"].contains(text.string.lowercased())
    default: false
    }
  }

  /// Returns whether the key path of a boolean preference names a security control that a user could switch
  /// off by editing the file.
  private static func namesSecuritySwitch(_ path: [Bytes]) -> Bool {
    let keys = path.suffix(2).map { Lexicon.split($0.slice(upTo: 256)) }
    guard let own = keys.last else { return false }
    // A key such as `enabled` says nothing alone, so its parent's key is used, as in `biometrics.enabled`.
    let key = !own.isEmpty && own.allSatisfy(Tag.state.contains) ? keys[0] : own
    let isControl = key.has(.securityControl) || key.has(.pin) && !key.has(.pinnable)
    return isControl && !key.has(.notASwitch) && (!key.contains("show") || key.has(.lockScreen))
  }

  /// Returns the key of the initialisation vector (IV), if `members` also holds a salt and a ciphertext.
  private static func vectorBesideCiphertext(in members: [Value.Member]) -> Bytes? {
    let blobs = members.compactMap { member in
      member.value.bytes.flatMap(binary).map {
        (key: member.key, words: Lexicon.split(member.key.slice(upTo: 256)), bytes: $0)
      }
    }
    guard
      let vector = blobs.first(where: { $0.bytes.count <= 32 && $0.words.has(.vector) }),
      let salt = blobs.first(where: { $0.key != vector.key && $0.words.has(.salt) })
    else { return nil }
    let hasCiphertext = blobs.contains {
      $0.key != vector.key && $0.key != salt.key && $0.bytes.count >= 16
        && ($0.words.has(.ciphertext) || ($0.bytes.count % 16 == 0 && !PlainText.isText($0.bytes)))
    }
    return hasCiphertext ? vector.key : nil
  }

  /// Returns the start of a value that could be an IV, a salt or a ciphertext, decoded if it is hex or
  /// base64. Returns nil for other ASCII text, binary property lists and values shorter than 8 bytes.
  private static func binary(_ value: Bytes) -> Bytes? {
    let head = value.slice(upTo: 256).trimmed
    guard head.count >= 8, !head.hasPrefix(PropertyList.binaryMagic) else { return nil }
    if head.allSatisfy(\.isHexDigit) { return Hex.decode(head) }
    if head.allSatisfy({ $0.isAlphanumeric || "+/=-_\r\n".utf8.contains($0) }) { return Base64.decode(head) }
    return head.contains { $0 >= 0x7F || $0 < 0x09 } ? value.slice(upTo: 256) : nil
  }
}
