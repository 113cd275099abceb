import ResidueFormats
import ResidueModel
import ResiduePlatform

/// The files in a zip. A file's handle is its index in `members`.
struct ZipStore: FileStore, FileStoreReader {
  private let archive: RegularFile
  private let members: [ZipMember]
  /// The folders that the zip records as excluded from backups.
  private let excludedFolders: Set<String>

  static func list(_ archive: RegularFile) throws(EvidenceError) -> Listing {
    var sorter = MemberSorter()
    var members: [ZipMember] = []
    var gaps: [(path: String, reason: String)] = []
    var excluded: Set<String> = []
    func keepName(of entry: ZipArchive.Entry) {
      let path = Self.path(of: entry.name)
      sorter.addNameOnlyEntry(at: path)
      if entry.member.attributes.isExcludedFromBackup { excluded.insert(MemberSorter.listedPath(path)) }
    }
    let damage = ZipArchive.forEachEntry(in: archive, other: keepName) { entry in
      let path = Self.path(of: entry.name)
      sorter.addFile(path, handle: members.count)
      members.append(entry.member)
      if entry.member.isCutOff {
        gaps.append((MemberSorter.listedPath(path), "the archive ends within this file"))
      }
    }
    if let damage { gaps.append((".", damage.description)) }
    if members.contains(where: \.isEncrypted), members.allSatisfy({ $0.isEncrypted || $0.size == 0 }) {
      throw EvidenceError("the zip is protected by a password; unpack it and scan the folder")
    }
    return Listing(
      store: ZipStore(archive: archive, members: members, excludedFolders: excluded), packaging: "zip",
      folders: sorter.takeFolders(),
      gaps: gaps, nameOnlyEntries: sorter.nameOnlyEntries)
  }

  /// Converts backslashes to slashes in a name that has no slash, as some Windows tools write them.
  private static func path(of name: Bytes) -> Bytes {
    name.find(byte: 47) == nil && name.find(byte: 92) != nil ? Bytes(name.map { $0 == 92 ? 47 : $0 }) : name
  }

  func makeReader() -> any FileStoreReader { self }

  func open(_ file: EvidenceFile) throws(FormatError) -> OpenFile {
    let member = members[file.handle]
    return OpenFile(
      source: try member.open(in: archive), modified: Int(member.modified),
      protectionClass: member.attributes.protectionClass)
  }

  func isExcludedFromBackup(_ file: EvidenceFile, in folder: String) -> Bool {
    members[file.handle].attributes.isExcludedFromBackup
      || folder.withAncestors.contains(where: excludedFolders.contains)
  }

  func salvage(_ file: EvidenceFile) -> (any ByteSource)? { try? members[file.handle].salvage(in: archive) }
}
