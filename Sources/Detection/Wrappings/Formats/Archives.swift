import ResidueFormats
import ResidueModel

struct Zip: Wrapping {
  let recognitions: [Recognition] = [.signature(["PK\u{3}\u{4}"], reach: .insideData)]
  let streams: Bool = true
  let holdsOneValue: Bool = false

  func open(_ input: WrappingInput, visit: (Layer) -> Void) -> WrappingOutcome? {
    let source = input.source
    var files: [ArchivedFile] = []
    let damage = ZipArchive.forEachEntry(in: source) { entry in
      files.append(ArchivedFile(name: entry.name) { try entry.member.open(in: source) })
    }
    let opened = visitFiles(files, as: LayerFormat("zip"), damage: damage, to: visit)
    // Every zip entry starts with the same signature. Claiming all the remaining data keeps the later entries
    // of an embedded zip from being opened as further archives.
    return input.host == nil ? opened : .whole
  }
}

struct Tar: Wrapping {
  let recognitions: [Recognition] = [.header { TarArchive.isTar($0) }]
  let streams: Bool = true
  let holdsOneValue: Bool = false

  func open(_ input: WrappingInput, visit: (Layer) -> Void) -> WrappingOutcome? {
    let source = input.source
    var entries: [TarArchive.Entry] = []
    let damage = TarArchive.forEachEntry(in: source) { if $0.kind == .file { entries.append($0) } }
    let files = entries.map { entry in ArchivedFile(name: entry.name) { entry.open(in: source) } }
    return visitFiles(
      files, as: LayerFormat("tar"), damage: damage ?? entries.lazy.compactMap(\.damage).first, to: visit)
  }
}

/// Reports a gap for the archive formats that residue cannot unpack: 7z, RAR and Apple's `pbze` and `pbzx`.
struct ClosedArchive: Wrapping {
  let recognitions: [Recognition] = [
    .signature([Bytes([0x37, 0x7A, 0xBC, 0xAF, 0x27, 0x1C]), "Rar!\u{1A}\u{7}", "pbze\0", "pbzx\0"])
  ]
  let streams: Bool = true
  let holdsOneValue: Bool = false

  func open(_ input: WrappingInput, visit: (Layer) -> Void) -> WrappingOutcome? {
    visit(.unreadable(.because("a 7z, RAR or Apple archive cannot be read; unpack it and scan the result")))
    return .inPart
  }
}

/// Visits an archive's files as one layer. Reports a gap if the archive is damaged or holds an encrypted
/// backup.
private func visitFiles(
  _ files: [ArchivedFile], as format: LayerFormat, damage: FormatError?, to visit: (Layer) -> Void
) -> WrappingOutcome {
  if files.isEmpty, let damage {
    visit(.unreadable(damage))
    return .inPart
  }
  visit(Layer(format, .files(files), .nameless, damage: damage))
  if files.contains(where: isManifestOfEncryptedBackup) {
    visit(
      .unreadable(.because("this archive holds an encrypted backup; scan it on its own, with the password")))
  }
  return damage == nil ? .whole : .inPart
}

/// Returns whether `file` is the `Manifest.plist` of an encrypted backup. Read errors are ignored here,
/// because the walker reports them when it reaches the file.
private func isManifestOfEncryptedBackup(_ file: ArchivedFile) -> Bool {
  file.name.hasSuffix("Manifest.plist")
    && (try? PropertyList.parse(file.open().readAll()))?["IsEncrypted"] == .bool(true)
}
