import ResidueFormats
import ResidueModel

/// Reads files, at the top or inside others: whole where they are small, in pieces where they are not.
extension Walker {
  private static let pieceSize: Int = 1 << 20
  /// Longer than any value that a rule matches.
  private static let pieceOverlap: Int = 32 << 10
  /// No store that a carver reads is smaller.
  private static let smallestStore: Int = 24

  func walk(_ source: any ByteSource, _ context: Context) -> [Match] {
    var opened = Opening()
    do {
      guard source.size > Limits.parsedBytes else {
        return walk(try source.readAll(), isText: false, context)
      }
      let head = try source.read(at: 0, upTo: Claim.headSize)
      let input = Wrapped(bytes: head, value: .stream(Value.Stream(source)), interest: interest)
      opened = open(input, by: wrappings.streaming(head), context)
      if opened.isWhole { return opened.matches }
      if wrappings.needsLoading(head) { return walk(try source.readAll(), isText: false, context) }
    } catch {
      budget.giveUp(error)
    }
    return reconciler.merge(opened.matches, rereading: search(source, context))
  }

  /// Searches a file in overlapping pieces, as running text or as bytes.
  func search(_ source: any ByteSource, onlyForCanaries: Bool = false, _ context: Context) -> [Match] {
    guard !onlyForCanaries || !matchers.canaries.set.canaries.isEmpty else { return [] }
    var context = context
    context.name = nil
    context.isFragment = true
    context.showsLines = false
    var (found, previous): ([Match], [Match]) = ([], [])
    var isMedia = false
    do {
      for offset in stride(from: 0, to: source.size, by: Self.pieceSize) {
        let piece = try source.read(at: offset, upTo: Self.pieceSize + Self.pieceOverlap)
        if offset == 0 { isMedia = FileType.isMedia(piece) }
        let matches = position.inPiece(at: offset) {
          onlyForCanaries
            ? matchers.canaries.matches(inBinary: piece, context)
            : search(piece: piece, isMedia: isMedia, context)
        }
        previous = reconciler.added(by: matches, to: previous)
        found.add(previous)
      }
    } catch {
      budget.giveUp(error)
    }
    return found
  }

  private func search(piece: Bytes, isMedia: Bool, _ context: Context) -> [Match] {
    observe(piece)
    if let text = TextEncoding.utf8(ifUTF16: piece), case let traits = TextTraits(of: text),
      !traits.contains(.control)
    {
      return search(text: text, traits, context)
    }
    let traits = TextTraits(of: piece)
    return traits.contains(.control)
      ? search(binary: piece, isMedia: isMedia, fromStart: true, context)
      : search(text: piece, traits, context)
  }

  /// Each file of an archive goes to its carver, and then gets a raw pass.
  func walk(_ files: [ArchivedFile], _ context: Context) -> [Match] {
    let byPath = Dictionary(files.map { ($0.name.string, $0.open) }) { _, last in last }
    var found: [Match] = []
    for file in files where !budget.isSpent {
      let neighbours = ArchiveNeighbourhood(path: file.name.string, members: byPath)
      found.add(
        position.at(.key(file.name)) {
          search(key: file.name, context) + walk(file, among: neighbours, context)
        })
    }
    return found
  }

  private func walk(_ file: ArchivedFile, among neighbours: ArchiveNeighbourhood, _ context: Context)
    -> [Match]
  {
    do {
      let source = try file.open()
      guard budget.spend(source.size) else { return [] }
      let carved = try carve(source, at: file.name, among: neighbours, context)
      let rest = carved.isWhole ? search(source, onlyForCanaries: true, context) : walk(source, context)
      return reconciler.merge(carved.matches, rereading: rest)
    } catch {
      budget.giveUp(.wording(error), in: context)
      return []
    }
  }

  /// A database, Realm or cookie jar held in a value goes to its carver, as a file would.
  func carve(value bytes: Bytes, _ context: Context) -> Opening {
    guard bytes.count >= Self.smallestStore else { return Opening() }
    do {
      return try carve(MemorySource(bytes), at: "", among: MemoryNeighbourhood(), context)
    } catch {
      budget.giveUp(error, in: context)
      return Opening()
    }
  }

  private func carve(
    _ source: any ByteSource, at path: Bytes, among neighbours: @autoclosure () -> any Neighbourhood,
    _ context: Context
  ) throws(FormatError) -> Opening {
    guard let entry = try runner.carver(for: path.isEmpty ? [] : path.parts(separatedBy: "/"), source) else {
      return Opening()
    }
    var isWhole = false
    let matches = descend(through: Format(entry.descriptor.id), cost: source.size, context) { outer in
      let context = outer.with {
        $0.name = nil
        $0.showsLines = false
      }
      var found: [Match] = []
      let sink = RecordSink { [self] record in
        found.add(position.inside(nested: record) { walk(fieldsOf: record, isNested: true, context) })
      }
      runner.run(entry, on: source, at: path.string, among: neighbours(), into: sink)
      for problem in sink.problems.errors { budget.giveUp(problem, in: context) }
      isWhole = sink.damage.isEmpty && entry.descriptor.recoversFreeSpace
      return found + matchers.matches(for: sink.facts, context)
    }
    return Opening(matches: matches, isWhole: isWhole)
  }
}
