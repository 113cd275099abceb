import ResidueEvidence

extension Evidence {
  /// Returns the file's path relative to its container.
  fileprivate func path(of id: FileID) -> String {
    let folder = folders[id.folder]
    return folder.path.isEmpty ? folder.files[id.file].name : "\(folder.path)/\(folder.files[id.file].name)"
  }
}

/// The read-only state that all workers share: the evidence, what to look for, and the files to scan.
final class WorkPlan: Sendable {
  /// A file that may be a companion of another, such as `Cache.db-wal`, and the kind of companion.
  typealias Attachment = (file: FileID, companion: Companion)

  let evidence: Evidence
  let scope: ScanScope
  let detector: Detector
  let keychain: KeychainAudit
  let fileLists: [CellebriteMetadata]
  let reveal: Bool
  let realmKeys: [Bytes]
  /// The ids of the custom carvers that the library's client supplied.
  let customCarverIDs: Set<String>

  /// The files to scan, in order. Companion files are not listed, since they are read with their main file.
  let units: [FileID]
  /// The indices in ``units`` of the files that are classified together with the file before them.
  let groupedWithPrevious: Set<Int>
  let unitsByContainer: [Int?: [FileID]]
  /// The number of files to read, including companions.
  let fileCount: Int
  /// The number of files that were skipped only because they are on the system volume.
  let filesOnSystemVolume: Int
  /// Whether the scan is limited to the files of one finding.
  let isLimitedToFinding: Bool
  private let attached: [FileID: [Attachment]]

  init(
    evidence: Evidence, scope: ScanScope, only: FindingFiles?, detector: Detector,
    keychain: KeychainAudit, reveal: Bool,
    realmKeys: [Bytes], customCarverIDs: Set<String>
  ) {
    self.evidence = evidence
    self.scope = scope
    self.detector = detector
    self.keychain = keychain
    fileLists = CellebriteMetadata.all(in: evidence.folders)
    let readSeparately = Set(
      keychain.files.flatMap(\.files) + fileLists.map { FileID(folder: $0.folder, file: $0.file) })
    self.reveal = reveal
    self.realmKeys = realmKeys
    self.customCarverIDs = customCarverIDs
    var suffixes: Set<String> = []
    var folderNames: Set<String> = []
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
      guard !scope.isOnSkippedVolume(folder.path, in: folder.container) else {
        if scope.containers == nil { filesOnSystemVolume += folder.files.count }
        continue
      }
      guard only?.mayBe(inContainer: folder.container.map { evidence.containers[$0].id }) != false,
        scope.includes(folder.container) || scope.mayNameApps(folder)
          || (!detector.canaries.isEmpty && scope.mayContainCanaries(folder))
          || (detector.runner.options.isExtracting && Self.isInputStore(folder))
      else { continue }
      fileCount += folder.files.count
      let owner = Self.mainFile(ofFolder: folder, named: folderNames, in: evidence, reader, detector.runner)
      for file in folder.readingOrder {
        let id = FileID(folder: index, file: file)
        if !readSeparately.isEmpty, readSeparately.contains(id) {
          fileCount -= 1
        } else if let owner {
          attached[owner.file, default: []].append((id, owner.companion))
        } else if let (store, suffix) = Self.mainFile(of: file, in: folder, endings: endings) {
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
    isLimitedToFinding = only != nil
    self.filesOnSystemVolume = filesOnSystemVolume
    let similar = SimilarFiles(units, in: evidence) { attached[$0] != nil }
    self.units = similar.units
    groupedWithPrevious = similar.groupedWithPrevious
    unitsByContainer = Dictionary(grouping: units) { evidence.folders[$0.folder].container }
    self.attached = attached
    self.fileCount = fileCount
  }

  var runner: CarverRunner { detector.runner }

  func name(of id: FileID) -> String { evidence.folders[id.folder].files[id.file].name }

  func path(of id: FileID) -> String { evidence.path(of: id) }

  func container(of id: FileID) -> Int? { evidence.folders[id.folder].container }

  /// Returns the bundle or group id of the file's container, or nil if the file is in no container.
  func containerID(of id: FileID) -> String? { container(of: id).map { evidence.containers[$0].id } }

  /// Returns the id of the app that owns the file's container. An app's groups and plug-ins give the same id.
  func owningApp(of id: FileID) -> String? {
    container(of: id).map { evidence.containers[$0].owner ?? evidence.containers[$0].id }
  }

  /// Returns whether the file is outside the selected containers and is read only for records that name a
  /// selected app.
  func isFilteredByApp(_ id: FileID) -> Bool {
    detector.canaries.isEmpty && !scope.includes(container(of: id))
      && !(runner.options.isExtracting && Self.isInputStore(evidence.folders[id.folder]))
  }

  /// Returns which kinds of data the walker has to look for in a file.
  ///
  /// A bundle has no user data, so its columns are not classified. With `--app`, a store shared by all apps,
  /// such as the unified log, is searched only for canaries and other known values, except in a selected
  /// app's records. Other system files are searched for everything, because their values must be masked in
  /// the location of any canary found there.
  func focus(on id: FileID, isInBundle: Bool) -> Walker.Focus {
    let isLeftOut = !scope.includes(container(of: id)) && detector.freshHashes == nil
    if isLeftOut, scope.mayNameApps(evidence.folders[id.folder]) { return .knownValues }
    return isInBundle ? .rules : .columns
  }

  /// Returns whether the folder is the device's keyboard cache or pasteboard. These have text typed into any
  /// app, so `extract` includes them whichever app is selected.
  private static func isInputStore(_ folder: EvidenceFolder) -> Bool {
    folder.container == nil && ScanScope.isInputStore(folder.path)
      && !"/\(folder.path)/".contains("/System/Library/")
  }

  /// Returns whether the file ships with an app or with iOS.
  func isInBundle(_ id: FileID) -> Bool {
    let folder = evidence.folders[id.folder]
    return evidence.isInBundle(folder.path, of: folder.container)
      || folder.container == nil && Bytes(utf8: "/\(folder.path)/").find("/System/Library/") != nil
  }

  /// Returns the files that look like companions of `id`, and so are not in ``units``. The file's carver
  /// decides which of them really are.
  func attachments(of id: FileID) -> [Attachment] { attached[id] ?? [] }

  /// Returns the main file of a companion, such as `Cache.db` for `Cache.db-wal`, and the suffix that
  /// matched.
  private static func mainFile(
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

  /// Returns the main file of a companion folder, such as the `Cache.db` beside `fsCachedData`. `names` are
  /// the folder names that carvers declare as companions.
  private static func mainFile(
    ofFolder folder: EvidenceFolder, named names: Set<String>, in evidence: Evidence,
    _ reader: EvidenceReader, _ runner: CarverRunner
  ) -> Attachment? {
    guard let name = names.first(where: { folder.path == $0 || folder.path.hasSuffix("/" + $0) }) else {
      return nil
    }
    let parentPath = String(folder.path.dropLast(name.count + 1))
    guard let parent = evidence.folder(container: folder.container, path: parentPath) else { return nil }
    let files = evidence.folders[parent].files
    return files.indices.first { file in
      // An unreadable file can be skipped here, since scanning it later reports the gap.
      guard let source = try? reader.open(folder: parent, file: file).source else { return false }
      let path = Bytes(utf8: "\(parentPath)/\(files[file].name)").parts(separatedBy: "/")
      return (try? runner.carver(for: path, source))?.descriptor.companions.contains(.folder(name)) == true
    }.map { (FileID(folder: parent, file: $0), .folder(name)) }
  }
}
