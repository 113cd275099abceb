import ResidueFormats
import ResidueModel

/// Walks decoded lists and maps, and passes the meaning of each key down to its value.
extension Walker {
  /// The longest key path that is followed. Each parser limits the depth of one document, but nested
  /// documents add up and could overflow the stack.
  private static let longestKeyPath: Int = Limits.nesting * 3

  /// Returns the matches in a decoded value of any type.
  func walkValue(_ value: Value, _ context: Context) -> [Match] {
    let entered = marks.isActive ? marks.enter(value, context) : 0
    defer { if entered > 0 { marks.leave(entered) } }
    switch value {
    case .text(let bytes):
      guard let queue = position.queue else { return walkBytes(bytes, isText: true, context) }
      return walkQueuedText(bytes, isHex: queue.isHex, context)
    case .data(let bytes): return walkBytes(bytes, isText: false, context)
    case .stream(let stream): return walkStream(from: stream.source, context)
    case .list, .map: return walkTree(value, context)
    case .null, .reference: return []
    case .integer, .real, .bool, .date: observeLeaf(value: value, context)
    }
    switch value {
    case .integer(let number): return matchers.matches(integer: number, context)
    case .real(let number): return matchers.matches(real: number, context)
    case .date(let seconds): return matchers.canaries.matches(representedBy: seconds, isDate: true, context)
    default: return []
    }
  }

  /// Walks a text in an SDK's event queue. Text under the key `message` or `msg` is treated as a log, and
  /// `isHex` says that the SDK hex-encodes its JSON strings.
  private func walkQueuedText(_ text: Bytes, isHex: Bool, _ context: Context) -> [Match] {
    var context = context
    if let key = position.moves.last?.step.text, key == "message" || key == "msg" { context.isLog = true }
    guard isHex, position.isDirectlyInside(.json), let plain = Hex.decodeText(text) else {
      return walkBytes(text, isText: true, context)
    }
    return descend(through: LayerFormat("hex"), cost: plain.count, context) {
      walkBytes(plain, isText: true, $0)
    }
  }

  /// Walks one part of a document that is read in parts. `path` holds the remaining steps from the current
  /// location to the part.
  func walkDocumentPart(_ part: DocumentPart, below path: ArraySlice<DocumentPart.Step>, _ context: Context)
    -> [Match]
  {
    switch path.first {
    case nil:
      return part.firstIndex == 0
        ? walkValue(part.value, context) : walkTree(part.value, from: part.firstIndex, context)
    case .index(let index):
      return position.at(.index(index)) { walkDocumentPart(part, below: path.dropFirst(), context) }
    case .key(let key):
      let meaning = names.entry(for: key).meaning
      let inner = meaning.role == .valueField ? context : context.named(meaning)
      return position.at(.key(key)) {
        searchKey(named: key, context) + walkDocumentPart(part, below: path.dropFirst(), inner)
      }
    }
  }

  /// Walks a list or a map, after trying the wrappings that decode those, such as keyed archives. `first` is
  /// the index of the list's first item, which is not 0 when a list is read in parts.
  private func walkTree(_ tree: Value, from first: Int = 0, _ context: Context) -> [Match] {
    guard position.depth.moves < Self.longestKeyPath else {
      budget.giveUp(.limit("nesting depth"))
      return []
    }
    let candidates = wrappings.trees(for: tree)
    guard !candidates.isEmpty else { return walkChildren(of: tree, from: first, context) }
    let opened = tryWrappings(
      WrappingInput(bytes: Bytes(), value: tree, interest: interest), among: candidates, context)
    return opened.isWhole
      ? opened.matches
      : reconciler.merge(walkChildren(of: tree, from: first, context), adding: opened.matches)
  }

  private func walkChildren(of tree: Value, from first: Int, _ context: Context) -> [Match] {
    guard case .list(let items) = tree else { return walkMembers(tree.members ?? [], context) }
    if let pair = names.member(writtenAsPair: items) { return walkMembers([pair], context) }
    var found: [Match] = []
    position.forEach(of: items, from: first) { found.add(walkValue($0, context)) }
    found.add(matchers.canaries.matches(inPieces: items, context))
    found.add(matchers.wallets.matches(inList: items, context))
    return found
  }

  private func walkMembers(_ members: [Value.Member], _ context: Context) -> [Match] {
    profiler.willEnter(members)
    return position.among(.members(members)) {
      var found: [Match] = []
      var hints: NameMeaning.Hints = []
      let holdsRecords = Self.areSimilarRecords(members)
      for member in members {
        let entry = names.entry(for: member.key)
        hints.formUnion(entry.meaning.hints)
        if !entry.isHarmless {
          found.add(position.at(.key(member.key)) { searchAndCacheKey(of: entry, context) })
        }
        let naming =
          entry.meaning.needsSurroundings
          ? names.resolveName(of: entry, among: members, parent: parentKey, inherited: context.name)
          : .own(entry.meaning)
        found.add(
          walkNamedValue(
            member.value, at: holdsRecords ? .entry(member.key) : .key(member.key), naming, context))
      }
      found.add(matchers.canaries.matches(inPiecesAmong: .members(members), context))
      profiler.addMap(members, context)
      guard !hints.isEmpty else { return found }
      return reconciler.fill(found, from: matchers.matches(among: .members(members), hints: hints, context))
    }
  }

  /// Returns whether a map is a collection of similar records, keyed by something like an id or a user name.
  /// Only the first, second and last entries are compared.
  private static func areSimilarRecords(_ members: [Value.Member]) -> Bool {
    guard members.count >= 8, let first = members[0].value.members, first.count >= 2 else { return false }
    return [1, members.count - 1].allSatisfy { members[$0].value[first[0].key] != nil }
  }

  /// Walks a child value under the name in `naming`, and adds `move` to the key path while it does so. If a
  /// sibling supplies the name, that name is added instead, so the 1234 in `{"name": "pin", "value": 1234}`
  /// is at `pin`.
  @inline(__always)
  func walkNamedValue(_ value: Value, at move: Position.Move, _ naming: ResolvedName, _ context: Context)
    -> [Match]
  {
    switch naming {
    case .own(let meaning): return position.at(move) { walkValueOrCookies(value, named: meaning, context) }
    case .inherited(let meaning): return position.at(move) { walkValue(value, context.named(meaning)) }
    case .given(let name, var meaning, let isLabel):
      let isHex = position.queue?.isHex == true
      // The name is decoded from hex only to look up what it means. The key path keeps the hex, because
      // stored fingerprints were made from it.
      if isHex, let plain = Hex.decodeText(name) { meaning = names.entry(for: plain).meaning }
      if isLabel { profiler.addMap([Value.Member(name, value)], isGroup: false, context) }
      return marks.alsoNamed(move.step) {
        position.at(isLabel && !isHex ? .label(name) : .key(name)) {
          walkValueOrCookies(value, named: meaning, context)
        }
      }
    }
  }

  @inline(__always)
  private func walkValueOrCookies(_ value: Value, named meaning: NameMeaning, _ context: Context) -> [Match] {
    guard meaning.role == .cookieHeader, case .text(let header) = value, header.holds("=") else {
      return walkValue(value, context.named(meaning))
    }
    marks.take(value, context)
    return walkCookieHeader(header, context.named(meaning))
  }

  private func walkCookieHeader(_ header: Bytes, _ context: Context) -> [Match] {
    let cookies = FormData.cookies(in: header)
    let values = cookies.enumerated().flatMap { index, cookie in
      let attributes = CookieAttributes(attributes: cookies.dropFirst(index + 1).prefix(12)) {
        locator.neighbours.first { $0.key == "Date" || $0.key == "date" }?.value.bytes
      }
      var inner = context.named(
        names.meaning(ofCookie: cookie.name, host: locator.host, header: cookies, attributes: attributes))
      inner.isInCookie = true
      return position.inCookie(attributes) {
        position.at(.key(cookie.name)) {
          marks.take(.text(cookie.value), inner)
          return walkBytes(cookie.value, isText: true, inner)
        }
      }
    }
    let found = reconciler.merge(values, adding: matchers.canaries.matches(inBinary: header, context))
    // A key such as `authCookie` may hold a single token, in which `=` is only base64 padding.
    return found.isEmpty ? matchers.names.matches(header, context) : found
  }

  /// Searches a key as if it were a value. A key with no matches is flagged as harmless in the name cache, so
  /// that callers can skip it from then on.
  func searchAndCacheKey(of entry: NameCache.Entry, _ context: Context) -> [Match] {
    let before = sideEffectCount
    let found = searchKey(named: entry.name, context)
    entry.isHarmless = usesCaches && sideEffectCount == before && !budget.isSpent
    return found
  }

  /// Searches a key as if it were a value, since apps also use tokens and e-mail addresses as keys.
  func searchKey(named name: Bytes, _ context: Context) -> [Match] {
    let inner = Context(
      SearchMode(
        isGuess: true, isRemnant: context.isRemnant, showsLines: false, isCounted: false, isInName: true),
      depth: context.depth)
    return position.searching(name: name, .key(isFragment: context.isFragment)) {
      walkBytes(name, isText: true, inner)
    }
  }

  private func parentKey() -> Bytes? {
    position.moves.last { if case .index = $0 { false } else { true } }.map {
      Bytes(utf8: $0.step.text)
    }
  }
}
