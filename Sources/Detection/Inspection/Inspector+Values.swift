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
    // `Buffer` and `[UInt8]` are encoded as lists of numbers.
    guard items.count >= 8, items.allSatisfy({ $0.int.map { (-128...255).contains($0) } == true }) else {
      return
    }
    let bytes = Bytes(items.map { UInt8(truncatingIfNeeded: $0.int ?? 0) })
    unwrap("byte list", context.guessed) { inspect(bytes: bytes, isText: false, $0) }
  }

  func inspect(members: [Value.Member], _ context: Context) {
    guard hasRoomToDescend() else { return }
    for member in members {
      let entry = names.entry(for: member.key)
      within(.key(member.key)) {
        if !entry.isHarmless { entry.isHarmless = !inspect(key: member.key, context) }
        // `tokens: {access: …}` is an access token.
        if entry.meaning.role == .qualifying, context.name?.candidates.isEmpty == false {
          let name = Bytes(joining: [member.key, "_token"])
          return inspect(member.value, named: names.entry(for: name).meaning, context)
        }
        guard entry.meaning.role == .holding else {
          return inspect(member.value, named: entry.meaning, context)
        }
        let name = members.prefix(32).first {
          $0.value.isName && names.entry(for: $0.key).meaning.role == .naming
        }
        inspect(member.value, namedBySibling: name?.value.bytes, context)
      }
    }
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
    }
    return hits.count > mark || !hasBudget || context.depth > Limits.wrappings / 2
  }

  /// `{"name": "password", "value": …}` and key-value tables name a value by its neighbour. Without one,
  /// `value` stands for whatever its parent is called.
  func inspect(_ value: Value, namedBySibling name: Bytes?, _ context: Context) {
    guard let name else { return inspect(value, context) }
    let own = steps.popLast()
    within(.key(name)) { inspect(value, named: names.entry(for: name).meaning, context) }
    if let own { steps.append(own) }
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

extension Value {
  /// Whether this could be the name of another value.
  var isName: Bool { bytes.map { (1...200).contains($0.count) } == true }
}
