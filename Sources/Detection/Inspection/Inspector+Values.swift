import ResidueFormats
import ResidueModel

/// Walks decoded trees, carrying each value's name to it.
extension Inspector {
  func inspect(_ value: Value, _ context: Context) {
    switch value {
    case .text(let bytes): inspect(bytes: bytes, isText: true, context)
    case .data(let bytes): inspect(bytes: bytes, isText: false, context)
    case .stream(let stream): inspect(source: stream.source, context)
    case .integer(let number): inspect(number: number, context)
    case .real(let number):
      if let whole = Int64(exactly: number) { return inspect(number: whole, context) }
      for canary in canaries.canaries(equalTo: number) { report(canary: canary, context) }
      if detector.hasTeamRules { matchTeamRules(number: String(number), context) }
    case .list(let items): inspect(items: items, context)
    case .map(let members):
      if members.contains(where: { $0.key == "$objects" }), let archive = KeyedArchive.resolve(value) {
        return unwrap("keyed archive", context) { inspect(archive, $0) }
      }
      if members.contains(where: { $0.key == "kty" }) { matchKey(inMap: value, context) }
      inspect(members: members, context)
    case .null, .bool, .date, .reference: return
    }
  }

  private func inspect(items: [Value], _ context: Context) {
    guard hasRoomToDescend() else { return }
    // A map is often written as a list of pairs. Two labels in a row are not one, so the value must convince.
    if items.count == 2, case .text(let name) = items[0], name.count <= 64, let value = items[1].bytes,
      names.entry(for: name).meaning.candidates.contains(where: { $0.isBare || $0.value != .password }),
      ValueKind.password.extract(from: value, strict: true) != nil
        || ValueKind.token.extract(from: value, strict: true) != nil
    {
      return inspect(members: [Value.Member(name, items[1])], context)
    }
    for (index, item) in items.enumerated() { within(.index(index)) { inspect(item, context) } }
    open(byteList: items, context)
  }

  func inspect(members: [Value.Member], _ context: Context) {
    guard hasRoomToDescend() else { return }
    if members.first?.key == "0" { open(byteList: members.lazy.map(\.value), context) }
    // An icon font maps `password` and `pin` to code points in Unicode's private areas.
    let isGlyphMap =
      members.count >= 20
      && members.allSatisfy { $0.value.int.map { $0 >= 0xE000 && $0 <= 0x10FFFF } == true }
    for member in members {
      let entry = names.entry(for: member.key)
      within(.key(member.key)) {
        if !entry.isHarmless { entry.isHarmless = !inspect(key: member.key, context) }
        if isGlyphMap { return inspect(member.value, context.named(nil)) }
        // `tokens: {access: …}` is an access token.
        if entry.meaning.role == .qualifying, context.name?.candidates.isEmpty == false {
          let name = Bytes(joining: [member.key, "_token"])
          return inspect(member.value, named: names.entry(for: name).meaning, context)
        }
        guard entry.meaning.role != .holding else {
          return inspect(held: member.value, among: members, context)
        }
        guard entry.meaning.needsSurroundings else {
          return inspect(member.value, named: entry.meaning, context)
        }
        inspect(member.value, named: meaning(of: entry, among: members), context)
      }
    }
  }

  /// `Buffer` and `[UInt8]` are encoded as lists of numbers, and JavaScript's typed arrays as maps of them.
  private func open(byteList items: some Collection<Value>, _ context: Context) {
    guard items.count >= (canaries.hasShort ? 4 : 8),
      items.allSatisfy({ $0.int.map { (-128...255).contains($0) } == true })
    else { return }
    let bytes = Bytes(items.map { UInt8(truncatingIfNeeded: $0.int ?? 0) })
    unwrap("byte list", context.guessed) { inspect(bytes: bytes, isText: false, $0) }
  }

  /// Documents inside documents add up, and the stack has an end.
  private func hasRoomToDescend() -> Bool {
    guard steps.count >= Limits.nesting * 3 else { return true }
    note(.limit("nesting depth"))
    return false
  }

  /// Returns whether the key itself holds something, or has not been searched in full.
  func inspect(key: Bytes, _ context: Context) -> Bool {
    let mark = hits.count
    inspect(bytes: key, isText: true, Context(depth: context.depth, isGuess: true))
    for index in mark..<hits.count {
      hits[index].detail = hits[index].detail ?? "in the key"
      hits[index].isFragment = context.isFragment
      // The key goes into the report, and the scrubber cannot undo every encoding.
      if hits[index].trail.count > trail.count + 1 { hits[index].storedForm = key.detached }
    }
    return hits.count > mark || !hasBudget || context.depth > Limits.wrappings / 2
  }

  @inline(__always)
  func inspect(_ value: Value, named meaning: NameMeaning, _ context: Context) {
    guard meaning.role == .cookieHeader, case .text(let header) = value, header.contains(0x3D) else {
      return inspect(value, context.named(meaning))
    }
    let mark = hits.count
    for (name, value) in FormData.cookies(in: header) {
      within(.key(name)) { inspect(bytes: value, isText: true, context.named(names.meaning(ofCookie: name))) }
    }
    rereading(since: mark) { report(canaries.matches(inBinary: header), in: header, context) }
    // `authCookie` may hold one value whose `=` is padding.
    if hits.count == mark { matchName(of: header, context.named(meaning)) }
  }

  private func inspect(number: Int64, _ context: Context) {
    let found = canaries.canaries(equalTo: number)
    for canary in found { report(canary: canary, context) }
    guard found.isEmpty else { return }
    if detector.hasTeamRules, matchTeamRules(number: String(number), context) { return }
    guard number >= 100, let name = context.name, !name.candidates.isEmpty else { return }
    matchName(of: Bytes(utf8: String(number)), context)
  }

  /// The built-in rules would take too many numbers for secrets. A team's take what it told them to.
  @discardableResult
  private func matchTeamRules(number: String, _ context: Context) -> Bool {
    let (mark, text) = (hits.count, Bytes(utf8: number))
    matchName(of: text, context)
    if hits.count == mark { matchShapes(in: text, withNumbers: false, context) }
    hits[mark...].removeAll { !detector.rules[$0.rule].isTeams }
    return hits.count > mark
  }

  /// Reports a whole value under the first rule that its name and its looks both fit.
  func matchName(of value: Bytes, range: Range<Int>? = nil, _ context: Context) {
    for candidate in context.name?.candidates ?? [] {
      guard
        let secret = candidate.value.extract(from: value, strict: candidate.isStrict, bare: candidate.isBare)
      else { continue }
      return report(rule: candidate.rule, value: secret, range: range, context)
    }
  }
}
