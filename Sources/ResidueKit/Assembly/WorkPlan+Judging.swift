import ResidueEvidence
import ResidueFormats

/// Prepares the scan's matches for the ``Judge``'s tests that need all of an app's files, and applies them.
extension WorkPlan {
  /// Returns the matches grouped by file, followed by the matches in the names of folders and links.
  func fileMatches(in results: [FileResult], stores: [StoreKind]) -> [FileMatches] {
    let systemStores = Set(stores.filter(\.isOutsideContainers).map(\.id))
    // A file outside any container belongs to iOS if the evidence is a whole device. If the evidence is just
    // a file or folder, it is taken to be an app's.
    let isOfDevice = evidence.description.isOfDevice
    return results.enumerated().filter { !$1.matches.isEmpty }.map { position, result in
      var file = FileMatches(
        path: path(of: result.file), container: container(of: result.file),
        carver: result.carver ?? StoreKind.file.id,
        matches: result.matches)
      file.result = position
      file.isInBundle = isInBundle(result.file)
      file.isSystemOwned =
        systemStores.contains(file.carver)
        || file.container.map { App.belongsToApple(evidence.containers[$0].id) } ?? isOfDevice
      file.isDecryptedRealm = result.keys?.keys.contains { $0.kind == .realm } == true
      file.protectionClass = result.protectionClass
      file.backup = result.backup
      file.sealedValues = Set(result.sealedValues)
      return file
    } + NameSearch(self).results
  }

  /// Applies ``Judge/judgeApp(_:)``, which may drop, lower or add matches, to the files of each container.
  func judge(_ files: inout [FileMatches], controls: Set<String>, otherSources: ReferenceValues) {
    let shipped = files.filter(\.isInBundle)
    for (index, positions) in Dictionary(grouping: files.indices, by: { files[$0].container }) {
      let container = index.map { evidence.containers[$0] }
      // An unidentified container, or a group with no known owner, could belong to any app.
      let hasUnknownOwner =
        container?.isIdentified != true || container?.kind == .group && container?.owner == nil
      let holder: AppScope.ContainerFacts = (
        hasUnknownOwner ? nil : container?.owner ?? container?.id, scope.includes(index),
        container?.sharesFiles == true
      )
      let scope = AppScope(
        positions.map { files[$0] }, of: holder, by: detector, controls: controls,
        referenceValues: otherSources,
        selects: scope.includes(app:),
        bundle: { visit in
          holder.family.map { self.readBundle(of: $0, withMatchesIn: shipped, visit) } ?? false
        })
      for (position, file) in zip(positions, Judge.judgeApp(scope)) { files[position] = file }
    }
  }

  /// Calls `visit` with each file in the app's bundle. It also passes each value that was matched in the
  /// bundle, which a compressed file's bytes would not show. Returns false if the bundle is missing or its
  /// executable is still encrypted. See ``UnshippedKeys/BundleReader``.
  private func readBundle(
    of app: String, withMatchesIn shipped: [FileMatches], _ visit: (any ByteSource) -> Void
  ) -> Bool {
    guard let containers = try? evidence.select(apps: [app]).containers else { return false }
    let reader = evidence.makeReader()
    let units = containers.sorted().flatMap { unitsByContainer[$0] ?? [] }.filter(isInBundle)
    func source(_ unit: FileID) -> (any ByteSource)? {
      try? reader.contents(ofFile: unit)
    }
    let executables = units.filter { evidence.folders[$0.folder].path.hasSuffix(".app") }.compactMap { unit in
      source(unit).flatMap { try? MachO($0).isEncrypted }
    }
    guard !executables.isEmpty, !executables.contains(true) else { return false }
    for file in shipped where file.container.map(containers.contains) == true {
      for match in file.matches { visit(MemorySource(match.value)) }
    }
    for unit in units { source(unit).map(visit) }
    return true
  }
}
