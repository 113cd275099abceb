import ResidueEvidence

/// A file of the evidence, by its indices.
struct FileID: Codable, Hashable, Comparable, Sendable {
  let folder: Int
  let file: Int

  static func < (left: FileID, right: FileID) -> Bool {
    (left.folder, left.file) < (right.folder, right.file)
  }
}

extension Evidence {
  /// Relative to the file's container.
  fileprivate func path(of id: FileID) -> String {
    let folder = folders[id.folder]
    return folder.path.isEmpty ? folder.files[id.file].name : "\(folder.path)/\(folder.files[id.file].name)"
  }
}

/// Everything that workers share: the evidence, what to look for, and the files to start from.
final class WorkPlan: Sendable {
  typealias Attachment = (file: FileID, companion: Companion)

  let evidence: Evidence
  let selection: Selection
  let detector: Detector
  let keychain: KeychainAudit
  let fileLists: [CellebriteMetadata]
  let reveal: Bool
  let realmKeys: [Bytes]
  /// The ids of the caller's own carvers.
  let plugIns: Set<String>

  /// Each stands for itself and its companions.
  let units: [FileID]
  /// See ``LikeFiles/followers``.
  let followers: Set<Int>
  let unitsByContainer: [Int?: [FileID]]
  let fileCount: Int
  /// How many files would have been read, had they not been on the system volume.
  let filesOnSystemVolume: Int
  /// Whether only the files of one finding are read.
  let isOfSomeFiles: Bool
  private let attached: [FileID: [Attachment]]

  init(
    evidence: Evidence, selection: Selection, only: FindingFiles?, detector: Detector,
    keychain: KeychainAudit, reveal: Bool,
    realmKeys: [Bytes], plugIns: Set<String>
  ) {
    self.evidence = evidence
    self.selection = selection
    self.detector = detector
    self.keychain = keychain
    fileLists = CellebriteMetadata.all(in: evidence.folders)
    let readApart = Set(
      keychain.files.flatMap(\.files) + fileLists.map { FileID(folder: $0.folder, file: $0.file) })
    self.reveal = reveal
    self.realmKeys = realmKeys
    self.plugIns = plugIns
    var (suffixes, folderNames): (Set<String>, Set<String>) = ([], [])
    for companion in detector.runner.dispatch.entries.flatMap(\.descriptor.companions) {
      switch companion.kind {
      case .suffix(let suffix): suffixes.insert(suffix)
      case .folder(let name): folderNames.insert(name)
      }
    }
    let endings = suffixes.sorted().map { (text: $0, bytes: Array($0.utf8)) }
    let reader = evidence.makeReader()
    var units: [FileID] = []
    var attached: [FileID: [Attachment]] = [:]
    var fileCount: Int = 0
    var filesOnSystemVolume: Int = 0
    for (index, folder) in evidence.folders.enumerated() {
      guard !selection.leavesOut(folder.path, in: folder.container) else {
        if selection.containers == nil { filesOnSystemVolume += folder.files.count }
        continue
      }
      guard only?.mayLie(inContainer: folder.container.map { evidence.containers[$0].id }) != false,
        selection.includes(folder.container) || selection.mayNameApps(folder)
          || (!detector.canaries.isEmpty && selection.mayHoldCanaries(folder))
          || (detector.runner.options.isExtracting && Self.isInputStore(folder))
      else { continue }
      fileCount += folder.files.count
      let owner = Self.owner(of: folder, named: folderNames, in: evidence, reader, detector.runner)
      for file in folder.readingOrder {
        let id = FileID(folder: index, file: file)
        if !readApart.isEmpty, readApart.contains(id) {
          fileCount -= 1
        } else if let owner {
          attached[owner.file, default: []].append((id, owner.companion))
        } else if let (store, suffix) = Self.store(of: file, in: folder, endings: endings) {
          attached[FileID(folder: index, file: store), default: []].append((id, .suffix(suffix)))
        } else {
          units.append(id)
        }
      }
    }
    if let only {
      units.removeAll { unit in
        !([unit] + (attached[unit] ?? []).map(\.file)).contains { only.includes(evidence.path(of: $0)) }
      }
      fileCount = units.reduce(0) { $0 + 1 + (attached[$1]?.count ?? 0) }
    }
    isOfSomeFiles = only != nil
    self.filesOnSystemVolume = filesOnSystemVolume
    let like = LikeFiles(units, in: evidence) { attached[$0] != nil }
    self.units = like.units
    followers = like.followers
    unitsByContainer = Dictionary(grouping: units) { evidence.folders[$0.folder].container }
    self.attached = attached
    self.fileCount = fileCount
  }

  var runner: CarverRunner { detector.runner }

  func name(of id: FileID) -> String { evidence.folders[id.folder].files[id.file].name }

  func path(of id: FileID) -> String { evidence.path(of: id) }

  func container(of id: FileID) -> Int? { evidence.folders[id.folder].container }

  /// The app that the file's container is, or belongs to.
  func family(of id: FileID) -> String? {
    container(of: id).map { evidence.containers[$0].owner ?? evidence.containers[$0].id }
  }

  /// Whether only the records that name a selected app are of use in the file.
  func isReadByApp(_ id: FileID) -> Bool {
    detector.canaries.isEmpty && !selection.includes(container(of: id))
      && !(runner.options.isExtracting && Self.isInputStore(evidence.folders[id.folder]))
  }

  /// The least that has to be looked for in a file. A bundle holds none of the user's data. In a store of every
  /// app's records, such as the unified log, only a known value is a finding, unless the record is a selected app's.
  /// The system's other files are read in full, since their values have to be masked in the place of a canary.
  func focus(on id: FileID, isInBundle: Bool) -> Walker.Focus {
    let isLeftOut = !selection.includes(container(of: id)) && detector.freshHashes == nil
    if isLeftOut, selection.mayNameApps(evidence.folders[id.folder]) { return .knownValues }
    return isInBundle ? .rules : .columns
  }

  /// The device's keyboard and pasteboard hold what was typed into any app, so `extract` shows them with each.
  private static func isInputStore(_ folder: EvidenceFolder) -> Bool {
    folder.container == nil && Selection.isInputStore(folder.path)
      && !"/\(folder.path)/".contains("/System/Library/")
  }

  /// Whether the file ships with an app or with iOS.
  func isInBundle(_ id: FileID) -> Bool {
    let folder = evidence.folders[id.folder]
    return evidence.isInBundle(folder.path, of: folder.container)
      || folder.container == nil && Bytes(utf8: "/\(folder.path)/").find("/System/Library/") != nil
  }

  /// The files that were left out of ``units`` because `id` stands for them. Its carver may not want them.
  func attachments(of id: FileID) -> [Attachment] { attached[id] ?? [] }

  /// The file whose name this one's extends by a companion's suffix.
  private static func store(
    of file: Int, in folder: EvidenceFolder, endings: [(text: String, bytes: [UInt8])]
  ) -> (file: Int, suffix: String)? {
    let name = folder.files[file].name.utf8
    let last = name.last
    for ending in endings
    where ending.bytes.last == last && name.suffix(ending.bytes.count).elementsEqual(ending.bytes) {
      let base = String(decoding: name.dropLast(ending.bytes.count), as: UTF8.self)
      if let store = folder.files.index(named: base) { return (store, ending.text) }
    }
    return nil
  }

  private static func owner(
    of folder: EvidenceFolder, named names: Set<String>, in evidence: Evidence, _ reader: EvidenceReader,
    _ runner: CarverRunner
  ) -> Attachment? {
    guard let name = names.first(where: { folder.path == $0 || folder.path.hasSuffix("/" + $0) }) else {
      return nil
    }
    let parentPath = String(folder.path.dropLast(name.count + 1))
    guard let parent = evidence.folder(container: folder.container, path: parentPath) else { return nil }
    let files = evidence.folders[parent].files
    return files.indices.first { file in
      // A file that cannot be read is a gap when its own turn comes.
      guard let source = try? reader.open(folder: parent, file: file).source else { return false }
      let path = Bytes(utf8: "\(parentPath)/\(files[file].name)").parts(separatedBy: "/")
      return (try? runner.carver(for: path, source))?.descriptor.companions.contains(.folder(name)) == true
    }.map { (FileID(folder: parent, file: $0), .folder(name)) }
  }
}
