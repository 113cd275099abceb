import ResidueFormats
import ResidueModel

/// Opens compressed streams, archives and stores that lie inside a value or a file.
extension Inspector {
  /// Nil unless the bytes start as a compressed stream; otherwise whether it accounts for all of them.
  func openCompressed(_ bytes: Bytes, _ context: Context) -> Bool? {
    if bytes.hasPrefix(Inflater.gzipMagic) {
      // Log rotation appends members.
      var offset = 0
      while bytes.has(Inflater.gzipMagic, at: offset), hasBudget {
        let expansion = Inflater.expand(bytes.slice(from: offset), .gzip)
        guard inspect(expansion, "gzip", context) else { return false }
        offset += expansion.consumed
      }
      return offset == bytes.count
    }
    if let (format, expansion) = Self.expandingBySignature(bytes) {
      return inspect(expansion, format, context) && expansion.consumed == bytes.count
    }
    if Self.closedArchives.contains(where: bytes.hasPrefix) {
      note(.because("a 7z, RAR or Apple archive, which has to be unpacked first"), in: context)
    }
    guard Self.startsLikeZlib(bytes, at: 0) else { return nil }
    let expansion = Inflater.expand(bytes, .zlib)
    // Two bytes are too weak a signature to call the file damaged.
    guard !expansion.bytes.isEmpty else { return nil }
    let isSure = expansion.ending != .damaged || expansion.bytes.count > 1024
    return inspect(expansion, "zlib", isSure ? context : context.guessed) && expansion.consumed == bytes.count
  }

  private static let closedArchives: [Bytes] = [
    Bytes([0x37, 0x7A, 0xBC, 0xAF, 0x27, 0x1C]), "Rar!\u{1A}\u{7}", "pbze\0", "pbzx\0",
  ]

  static func isCompressed(_ head: Bytes) -> Bool {
    head.hasPrefix(Inflater.gzipMagic) || LZFSE.isStream(head) || AppleLZ4.isStream(head)
      || Decompressor.format(of: head) != nil || closedArchives.contains(where: head.hasPrefix)
  }

  package static func hasKnownSignature(_ head: Bytes) -> Bool {
    isCompressed(head) || isMedia(head) || startsLikeZlib(head, at: 0) || head.hasPrefix("PK")
  }

  static func expandingBySignature(_ bytes: Bytes) -> (format: String, expansion: Expansion)? {
    if LZFSE.isStream(bytes) { return ("lzfse", LZFSE.expand(bytes)) }
    if AppleLZ4.isStream(bytes) { return ("lz4", AppleLZ4.expand(bytes)) }
    return Decompressor.format(of: bytes).map { ($0, Decompressor.expand(bytes)) }
  }

  static func startsLikeZlib(_ bytes: Bytes, at offset: Int) -> Bool {
    guard bytes.count - offset >= 8, bytes[offset] & 0x8F == 0x08, bytes[offset + 1] & 0x20 == 0 else {
      return false
    }
    return (Int(bytes[offset]) << 8 | Int(bytes[offset + 1])) % 31 == 0
  }

  /// What `NSData.compressed(using: .zlib)` writes. With no signature, only a stream that fits counts.
  func openRawDeflate(_ bytes: Bytes, _ context: Context) -> Bool {
    guard bytes.count >= 6, bytes[0] & 6 != 6 else { return false }
    let expansion = Inflater.expand(bytes, .raw)
    guard expansion.ending != .damaged,
      expansion.ending == .pastLimit || expansion.consumed >= bytes.count - 8
    else { return false }
    return inspect(expansion, "deflate", context.guessed)
  }

  /// Returns whether the stream reached its end.
  @discardableResult
  func inspect(_ expansion: Expansion, _ format: String, _ context: Context) -> Bool {
    if expansion.ending == .pastLimit { note(.limit("expanded size")) }
    if expansion.ending == .damaged {
      note(.because("a compressed stream is cut off or damaged"), in: context)
    }
    unwrap(format, size: expansion.bytes.count, context) {
      inspect(bytes: expansion.bytes, isText: false, $0)
    }
    return expansion.ending == .complete
  }

  /// Returns whether the source is an archive that was read to its end.
  func openArchive(_ source: any ByteSource, head: Bytes, _ context: Context) -> Bool {
    do {
      if head.hasPrefix("PK\u{3}\u{4}") {
        let zip = try ZipArchive(source)
        return inspect(
          "zip", zip.entries.map { entry in (entry.name, { try zip.open(entry) }) }, zip.damage, context)
      }
      guard TarArchive.isTar(head) else { return false }
      let tar = try TarArchive(source)
      return inspect(
        "tar", tar.entries.map { entry in (entry.name, { try tar.open(entry) }) }, tar.damage, context)
    } catch {
      note(error, in: context)
      return false
    }
  }

  private func inspect(
    _ format: String, _ members: [(name: Bytes, open: () throws -> any ByteSource)], _ damage: FormatError?,
    _ context: Context
  ) -> Bool {
    if let damage { note(damage, in: context) }
    let byPath = Dictionary(members.map { ($0.name.string, $0.open) }) { _, last in last }
    unwrap(format, context.named(nil)) { context in
      for member in members where hasBudget {
        within(.key(member.name)) {
          _ = inspect(key: member.name, context)
          do {
            let source = try member.open()
            guard spend(source.size) else { return }
            let path = member.name.string
            if path.hasSuffix("Manifest.plist"),
              (try? PropertyList.parse(source.readAll()))?["IsEncrypted"] == .bool(true)
            {
              note(.because("it holds an encrypted backup; scan this file itself, with the password"))
            }
            let mark = hits.count
            let isRead = try carve(
              source, path: path, ArchiveNeighbourhood(path: path, members: byPath), context)
            rereading(since: mark) { inspect(source: source, canariesOnly: isRead, context) }
          } catch {
            note(.system(FormatError.reason(for: error)), in: context)
          }
        }
      }
    }
    return damage == nil
  }

  /// A database, Realm or cookie jar held in a value goes to its carver, as a file would.
  func openStore(_ bytes: Bytes, _ context: Context) -> Bool {
    (try? carve(MemorySource(bytes), path: "", MemoryNeighbourhood(), context)) == true
  }

  /// Returns whether a carver read all of it.
  private func carve(
    _ source: any ByteSource, path: String, _ neighbours: any Neighbourhood, _ context: Context
  ) throws(FormatError) -> Bool {
    let components = path.isEmpty ? [] : Bytes(utf8: path).parts(separatedBy: 0x2F)
    let head = try source.read(at: 0, upTo: Claim.headSize)
    guard !head.isEmpty, !head.isAppleDouble,
      let entry = (path.isEmpty ? detector.contentDispatch : detector.dispatch).entry(
        for: components, start: head, size: source.size)
    else { return false }
    var isRead = false
    unwrap(entry.descriptor.id, size: source.size, context.named(nil)) { context in
      let sink = RecordSink { self.inspect(nested: $0, context) }
      sink.run(entry.carver, on: Artifact(path: path, source: source, neighbours: neighbours))
      for damage in sink.damage { note(.system(damage), in: context) }
      for var hit in sink.facts.compactMap(detector.hit) {
        hit.keyPath = keyPath + hit.keyPath
        hit.isSettled = true
        hits.append(hit)
      }
      isRead = sink.damage.isEmpty && entry.descriptor.recoversFreeSpace
    }
    return isRead
  }
}

private struct ArchiveNeighbourhood: Neighbourhood {
  let path: String
  let members: [String: () throws -> any ByteSource]

  private func resolve(_ relativePath: String) -> String {
    MemoryNeighbourhood.resolve(relativePath, from: path.split(separator: "/").dropLast())
  }

  func open(_ relativePath: String) throws(FormatError) -> (any ByteSource)? {
    do { return try members[resolve(relativePath)]?() } catch {
      throw .system(FormatError.reason(for: error))
    }
  }

  func list(_ relativeFolder: String) -> [String] {
    MemoryNeighbourhood(of: path, among: members.mapValues { _ in Bytes() }).list(relativeFolder)
  }
}

extension Bytes {
  /// The `._name` files that macOS writes beside copies. They hold attributes, whatever their name says.
  package var isAppleDouble: Bool { starts(with: [0, 5, 0x16, 7]) }
}
