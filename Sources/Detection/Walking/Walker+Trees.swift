import ResidueFormats
import ResidueModel

/// Follows decoded trees, carrying each value's name to it.
extension Walker {
  /// Documents inside documents add up, and the stack has an end.
  private static let deepest: Int = Limits.nesting * 3

  func walk(_ value: Value, _ context: Context) -> [Match] {
    let entered = marks.isActive ? marks.enter(value, context) : 0
    defer { if entered > 0 { marks.leave(entered) } }
    switch value {
    case .text(let bytes):
      guard let queue = position.queue else { return walk(bytes, isText: true, context) }
      return walk(queued: bytes, isHex: queue.isHex, context)
    case .data(let bytes): return walk(bytes, isText: false, context)
    case .stream(let stream): return walk(stream: stream.source, context)
    case .list, .map: return walk(tree: value, context)
    case .null, .reference: return []
    case .integer, .real, .bool, .date: observe(leaf: value, context)
    }
    if case .integer(let number) = value { return matchers.matches(integer: number, context) }
    if case .real(let number) = value { return matchers.matches(real: number, context) }
    if case .date(let seconds) = value {
      return matchers.canaries.matches(standingFor: seconds, isDate: true, context)
    }
    return []
  }

  /// A text in an SDK's queue. Its messages are a log.
  private func walk(queued text: Bytes, isHex: Bool, _ context: Context) -> [Match] {
    var context = context
    if let key = position.moves.last?.step.text, key == "message" || key == "msg" { context.isLog = true }
    guard isHex, position.isDirectlyInside(.json), let plain = Hex.text(text) else {
      return walk(text, isText: true, context)
    }
    return descend(through: Format("hex"), cost: plain.count, context) { walk(plain, isText: true, $0) }
  }

  /// `path` is the way that is still to go to the part.
  func walk(_ part: DocumentPart, below path: ArraySlice<DocumentPart.Step>, _ context: Context) -> [Match] {
    switch path.first {
    case nil:
      return part.firstIndex == 0
        ? walk(part.value, context) : walk(tree: part.value, from: part.firstIndex, context)
    case .index(let index): return position.at(.index(index)) { walk(part, below: path.dropFirst(), context) }
    case .key(let key):
      let meaning = names.entry(for: key).meaning
      let inner = meaning.role == .holding ? context : context.named(meaning)
      return position.at(.key(key)) { search(key: key, context) + walk(part, below: path.dropFirst(), inner) }
    }
  }

  /// `first` is the index of a list's first item.
  private func walk(tree: Value, from first: Int = 0, _ context: Context) -> [Match] {
    guard position.depth.moves < Self.deepest else {
      budget.giveUp(.limit("nesting depth"))
      return []
    }
    let candidates = wrappings.trees(for: tree)
    guard !candidates.isEmpty else { return walk(childrenOf: tree, from: first, context) }
    let opened = open(Wrapped(bytes: Bytes(), value: tree, interest: interest), by: candidates, context)
    return opened.isWhole
      ? opened.matches
      : reconciler.merge(walk(childrenOf: tree, from: first, context), rereading: opened.matches)
  }

  private func walk(childrenOf tree: Value, from first: Int, _ context: Context) -> [Match] {
    guard case .list(let items) = tree else { return walk(members: tree.members ?? [], context) }
    if let pair = names.member(writtenAsPair: items) { return walk(members: [pair], context) }
    var found: [Match] = []
    position.forEach(of: items, from: first) { found.add(walk($0, context)) }
    found.add(matchers.canaries.matches(inPieces: items, context))
    found.add(matchers.wallets.matches(inList: items, context))
    return found
  }

  private func walk(members: [Value.Member], _ context: Context) -> [Match] {
    profiler.willEnter(members)
    return position.among(.members(members)) {
      var found: [Match] = []
      var cues: NameMeaning.Cues = []
      let holdsRecords = Self.areLikeRecords(members)
      for member in members {
        let entry = names.entry(for: member.key)
        cues.formUnion(entry.meaning.cues)
        if !entry.isHarmless { found.add(position.at(.key(member.key)) { search(key: entry, context) }) }
        let naming =
          entry.meaning.needsSurroundings
          ? names.naming(of: entry, among: members, parent: parentKey, inherited: context.name)
          : .own(entry.meaning)
        found.add(
          walk(member.value, at: holdsRecords ? .entry(member.key) : .key(member.key), naming, context))
      }
      found.add(matchers.canaries.matches(inPiecesAmong: .members(members), context))
      profiler.add(members, context)
      guard !cues.isEmpty else { return found }
      return reconciler.fill(found, from: matchers.matches(among: .members(members), cues: cues, context))
    }
  }

  /// Whether a map is a list in all but name, with an id or a user's name for each record.
  private static func areLikeRecords(_ members: [Value.Member]) -> Bool {
    guard members.count >= 8, let first = members[0].value.members, first.count >= 2 else { return false }
    return [1, members.count - 1].allSatisfy { members[$0].value[first[0].key] != nil }
  }

  /// A name that a neighbour gives replaces the value's own `move` in its place.
  @inline(__always)
  func walk(_ value: Value, at move: Position.Move, _ naming: Naming, _ context: Context) -> [Match] {
    switch naming {
    case .own(let meaning): return position.at(move) { walk(value, named: meaning, context) }
    case .inherited(let meaning): return position.at(move) { walk(value, context.named(meaning)) }
    case .given(let name, var meaning, let isLabel):
      let isHex = position.queue?.isHex == true
      // The place keeps the name as it is stored, which fingerprints are made from.
      if isHex, let plain = Hex.text(name) { meaning = names.entry(for: plain).meaning }
      if isLabel { profiler.add([Value.Member(name, value)], isGroup: false, context) }
      return marks.alsoNamed(move.step) {
        position.at(isLabel && !isHex ? .label(name) : .key(name)) { walk(value, named: meaning, context) }
      }
    }
  }

  @inline(__always)
  private func walk(_ value: Value, named meaning: NameMeaning, _ context: Context) -> [Match] {
    guard meaning.role == .cookieHeader, case .text(let header) = value, header.holds("=") else {
      return walk(value, context.named(meaning))
    }
    marks.take(value, context)
    return walk(cookieHeader: header, context.named(meaning))
  }

  private func walk(cookieHeader header: Bytes, _ context: Context) -> [Match] {
    let cookies = FormData.cookies(in: header)
    let values = cookies.enumerated().flatMap { index, cookie in
      let terms = CookieTerms(attributes: cookies.dropFirst(index + 1).prefix(12)) {
        locator.neighbours.first { $0.key == "Date" || $0.key == "date" }?.value.bytes
      }
      var inner = context.named(
        names.meaning(ofCookie: cookie.name, host: locator.host, header: cookies, terms: terms))
      inner.isInCookie = true
      return position.inCookie(terms) {
        position.at(.key(cookie.name)) {
          marks.take(.text(cookie.value), inner)
          return walk(cookie.value, isText: true, inner)
        }
      }
    }
    let found = reconciler.merge(values, rereading: matchers.canaries.matches(inBinary: header, context))
    // `authCookie` may hold one value whose `=` is padding.
    return found.isEmpty ? matchers.names.matches(header, context) : found
  }

  /// Remembers a key that was searched in full and held nothing.
  func search(key entry: NameCache.Entry, _ context: Context) -> [Match] {
    let before = effects
    let found = search(key: entry.name, context)
    entry.isHarmless = usesCaches && effects == before && !budget.isSpent
    return found
  }

  func search(key: Bytes, _ context: Context) -> [Match] {
    let inner = Context(
      SearchMode(
        isGuess: true, isRemnant: context.isRemnant, showsLines: false, isCounted: false, isInName: true),
      depth: context.depth)
    return position.searching(name: key, .key(isFragment: context.isFragment)) {
      walk(key, isText: true, inner)
    }
  }

  private func parentKey() -> Bytes? {
    position.moves.last { if case .index = $0 { false } else { true } }.map {
      Bytes(utf8: $0.step.text)
    }
  }
}
