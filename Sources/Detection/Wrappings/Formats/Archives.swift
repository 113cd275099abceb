import ResidueFormats
import ResidueModel

struct Zip: Wrapping {
  let recognitions: [Recognition] = [.signature(["PK\u{3}\u{4}"], reach: .insideData)]
  let streams: Bool = true
  let holdsOneValue: Bool = false

  func open(_ input: Wrapped, visit: (Layer) -> Void) -> Opened? {
    let opened = openArchive(Format("zip"), visit: visit) {
      let zip = try ZipArchive(input.source)
      return (zip.entries.map { entry in ArchivedFile(name: entry.name) { try zip.open(entry) } }, zip.damage)
    }
    // Each member starts with the signature, and must not be taken for one more archive.
    return input.host == nil ? opened : .whole
  }
}

struct Tar: Wrapping {
  let recognitions: [Recognition] = [.header { TarArchive.isTar($0) }]
  let streams: Bool = true
  let holdsOneValue: Bool = false

  func open(_ input: Wrapped, visit: (Layer) -> Void) -> Opened? {
    openArchive(Format("tar"), visit: visit) {
      let tar = try TarArchive(input.source)
      return (tar.entries.map { entry in ArchivedFile(name: entry.name) { try tar.open(entry) } }, tar.damage)
    }
  }
}

/// Archives that no reader here opens.
struct ClosedArchive: Wrapping {
  let recognitions: [Recognition] = [
    .signature([Bytes([0x37, 0x7A, 0xBC, 0xAF, 0x27, 0x1C]), "Rar!\u{1A}\u{7}", "pbze\0", "pbzx\0"])
  ]
  let streams: Bool = true
  let holdsOneValue: Bool = false

  func open(_ input: Wrapped, visit: (Layer) -> Void) -> Opened? {
    visit(.unreadable(.because("a 7z, RAR or Apple archive, which has to be unpacked first")))
    return .inPart
  }
}

private func openArchive(
  _ format: Format, visit: (Layer) -> Void, list: () throws -> (files: [ArchivedFile], damage: FormatError?)
) -> Opened {
  do {
    let (files, damage) = try list()
    visit(Layer(format, .files(files), .nameless, damage: damage))
    if files.contains(where: isManifestOfEncryptedBackup) {
      visit(.unreadable(.because("it holds an encrypted backup; scan this file itself, with the password")))
    }
    return damage == nil ? .whole : .inPart
  } catch {
    visit(.unreadable(.wording(error)))
    return .inPart
  }
}

/// One that cannot be read is a gap when the walk comes to it.
private func isManifestOfEncryptedBackup(_ file: ArchivedFile) -> Bool {
  file.name.hasSuffix("Manifest.plist")
    && (try? PropertyList.parse(file.open().readAll()))?["IsEncrypted"] == .bool(true)
}
