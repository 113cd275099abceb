import ResidueModel

/// Searches the fields of a carver's records. Each field's role decides how it is searched.
extension Walker {
  /// The tables in which SQLite and Core Data describe a database's schema.
  private static let schemaTables: [String] = ["sqlite_master", "Z_MODELCACHE", "Z_METADATA", "Z_PRIMARYKEY"]

  /// Returns the matches in each field, and those that need several fields together. `isNested` is true for a
  /// record of a store that is embedded in a value.
  func walkFields(of record: Record, isNested: Bool, _ context: Context) -> [Match] {
    var context = context
    if record.state == .remnant {
      context.isRemnant = true
      context.isGuess = true
    }
    context.isInCookie = record.cookie != nil
    if record.identity.last.map(Self.schemaTables.contains) == true { context.isSchema = true }
    let group = Position.Group.fields(record.fields)
    return position.among(group) {
      var found: [Match] = []
      var hints: NameMeaning.Hints = []

      // `Field` is a large struct, so the buffer pointer avoids copying each field of each row.
      record.fields.withUnsafeBufferPointer { fields in
        for index in fields.indices where !fields[index].isInAnotherFile {
          if case .null = fields[index].value { continue }
          func fieldMatches() -> [Match] {
            guard !fields[index].encodings.isEmpty else {
              return walkField(fields[index], of: record, hints: &hints, context)
            }
            return position.through(LayerFormat(names: fields[index].encodings)) {
              walkField(fields[index], of: record, hints: &hints, context)
            }
          }
          found.add(isNested ? fieldMatches() : position.inField(index, fieldMatches))
        }
      }
      found.add(matchers.canaries.matches(inPiecesAmong: group, context))
      profiler.addRecord(record, context)
      return hints.isEmpty
        ? found : reconciler.fill(found, from: matchers.matches(among: group, hints: hints, context))
    }
  }

  /// Searches a field's name and value. Adds the name's hints to `hints`, which later decide whether the
  /// record's fields are also matched together.
  private func walkField(
    _ field: Field, of record: Record, hints: inout NameMeaning.Hints, _ context: Context
  ) -> [Match] {
    guard !field.name.isEmpty else { return walkFieldContent(of: field, context) }
    switch field.role {
    case .value:
      let entry = names.entry(for: field.name)
      hints.formUnion(entry.meaning.hints)

      guard !field.isRowNumber else {
        if marks.isActive { position.at(.name(field.name)) { marks.take(field.value, context) } }
        return []
      }
      var found =
        entry.isHarmless ? [] : position.at(.name(field.name)) { searchAndCacheKey(of: entry, context) }
      let naming =
        entry.meaning.needsSurroundings ? names.resolveName(of: entry, in: record) : .own(entry.meaning)
      found.add(
        marks.alsoNamed(field.alias.map(LocationStep.key)) {
          walkNamedValue(field.value, at: .name(field.name), naming, context)
        })
      return found
    case .cookie:
      let name = Bytes(utf8: field.name)
      return position.at(.key(name)) {
        searchKey(named: name, context)
          + walkValue(
            field.value,
            context.named(names.meaning(ofCookie: name, host: locator.host, attributes: record.cookie)))
      }
    default: return position.at(.part(field.name)) { walkFieldContent(of: field, context) }
    }
  }

  private func walkFieldContent(of field: Field, _ context: Context) -> [Match] {
    switch field.role {
    case .value, .part, .headers: walkValue(field.value, context)
    case .cookie: walkValue(field.value, context.named(nil))
    case .message: walkValue(field.value, context.with { $0.isLog = true })
    case .unparsed: searchFreeSpace(field.value, context)
    case .words: searchWordList(field.value.bytes ?? Bytes(), context.with { $0.showsLines = false })
    case .terms: matchers.canaries.matches(inFullTextIndex: field.value.bytes ?? Bytes(), context)
    case .page(let flowing): searchPage(field.value.bytes ?? Bytes(), flowing: flowing, context)
    case .screenText(let words):
      searchScreenText(field.value.bytes ?? Bytes(), words: words, context.with { $0.showsLines = false })
    }
  }

  private func searchFreeSpace(_ value: Value, _ context: Context) -> [Match] {
    guard let bytes = value.bytes else { return walkValue(value, context.with { $0.isGuess = true }) }
    observeUndecoded(bytes)
    let found = searchBinary(in: bytes, fromStart: true, context)
    return reconciler.merge(found, adding: matchers.canaries.matches(inFreeSpace: bytes, context))
  }

  private func searchPage(_ text: Bytes, flowing: Bytes, _ context: Context) -> [Match] {
    let canaries = matchers.canaries.matches(inText: flowing, hasDigits: true, allowingShort: true, context)
    return reconciler.merge(searchText(in: text, TextTraits(of: text), context), adding: canaries)
  }

  private func searchWordList(_ list: Bytes, _ context: Context) -> [Match] {
    let canaries = matchers.canaries.matches(inKeyboardLexicon: list, context)
    return reconciler.merge(canaries, adding: searchText(in: list, TextTraits(of: list), context))
  }

  private func searchScreenText(_ text: Bytes, words: [ScreenWord], _ context: Context) -> [Match] {
    let canaries = matchers.canaries.matches(inOCRText: text, context)
    let found = [text, Self.restoringDigits(in: text, words: words)].reduce(canaries) { found, variant in
      reconciler.merge(found, adding: searchText(in: variant, TextTraits(of: variant), context))
    }
    return reconciler.dropMisreadings(of: canaries, from: found)
  }

  /// Corrects OCR errors in words that are at least half digits, such as `O` for `0` and `l` for `1`.
  private static func restoringDigits(in text: Bytes, words: [ScreenWord]) -> Bytes {
    let digits: [UInt8: UInt8] = Dictionary(uniqueKeysWithValues: zip("OolI|SB".utf8, "0011158".utf8))
    var output = Array(text)
    for range in words.map({ $0.range.clamped(to: output.indices) })
    where output[range].count(where: \.isDigit) * 2 >= range.count {
      for index in range { output[index] = digits[output[index]] ?? output[index] }
    }
    return Bytes(output)
  }
}
