import ResidueEvidence

/// Compares a logout's three copies of an app (fresh, signed in and signed out), container by container.
extension WorkPlan {
  /// Returns a reader that outlines a file's contents for a logout's comparison. Returns nil in any other
  /// scan, and for a file that the audited app could not delete.
  func contentReader(for id: FileID, carver: String?) -> ContentReader? {
    guard detector.freshHashes != nil, !isInBundle(id), scope.includes(container(of: id)) else {
      return nil
    }
    let container = container(of: id).map { evidence.containers[$0] }
    let isTheSystems =
      container.map { $0.belongsToApple && scope.containers == nil } ?? evidence.description.isOfDevice
    return isTheSystems ? nil : ContentReader(path: path(of: id), carver: carver, app: container?.id)
  }

  /// Returns the recorded contents by container id. Unidentified containers and loose files share the key
  /// nil.
  func contents(of results: [FileResult]) -> [String?: ContainerContents] {
    results.reduce(into: [:]) { contents, result in
      guard !result.storedLocations.isEmpty else { return }
      contents[identifiedContainerID(of: result.file), default: ContainerContents()].add(
        result.storedLocations, inFile: path(of: result.file))
    }
  }

  /// Returns the `logout.kept` matches: data that the fresh install lacks and the logout did not delete.
  /// Locations that other rules already report in `survivors` are left out.
  func keptContents(in results: [FileResult], besides survivors: [FileMatches], known: ReferenceValues)
    -> [FileMatches]
  {
    guard let fresh = known.freshContents, let signedIn = known.contents,
      let rule = detector.index(of: .keptData)
    else { return [] }
    let reported = Dictionary(survivors.map { ($0.result, $0.matches) }) { first, _ in first }
    let holding = results.indices.filter { !results[$0].storedLocations.isEmpty }
    let byContainer = Dictionary(grouping: holding) { identifiedContainerID(of: results[$0].file) }
    let reader = evidence.makeReader()
    var files: [FileMatches] = []
    for (app, positions) in byContainer {
      // A container whose app was inferred from its files may be unidentified in the fresh or signed-in copy.
      // Its contents are then under nil, so fall back to those.
      func state(_ all: [String?: ContainerContents]) -> ContainerContents {
        all[app] ?? all[nil] ?? (app == nil && all.count == 1 ? all.first?.value : nil) ?? ContainerContents()
      }
      var kept = KeptContents(
        fresh: state(fresh), signedIn: state(signedIn),
        files: positions.map { (path(of: results[$0].file), results[$0].storedLocations) })
      for position in positions {
        let result = results[position]
        let path = path(of: result.file)
        let matches = kept.matches(
          in: result.storedLocations, ofFile: path, besides: reported[position] ?? [], rule: rule)
        guard !matches.isEmpty else { continue }
        var file = FileMatches(
          path: path, container: container(of: result.file), carver: result.carver ?? StoreKind.file.id,
          matches: matches)
        file.result = position
        file.protectionClass = result.protectionClass
        file.backup = reader.backupReach(ofFile: result.file)
        files.append(file)
      }
    }
    // A finding lists only its first files, so put one file of each pattern, such as `photo-*.jpg`, before
    // the others with that pattern.
    var names: Set<Int> = []
    let ranked = files.sorted { $0.result ?? 0 < $1.result ?? 0 }.map {
      (file: $0, isFirst: names.insert(ContainerContents.hash(ofPath: $0.path)).inserted)
    }
    return (ranked.filter(\.isFirst) + ranked.filter { !$0.isFirst }).map(\.file)
  }

  /// The UUID of each selected app's data container, by bundle id. An app is missing if the evidence's paths
  /// do not show its UUID.
  var containerUUIDs: [String: String] {
    let reader = evidence.makeReader()
    var installs: [String: String] = [:]
    var seen: Set<Int> = []
    for (index, folder) in evidence.folders.enumerated() where !folder.files.isEmpty {
      guard let position = folder.container, case let container = evidence.containers[position],
        container.kind == .app, container.isIdentified, scope.includes(position),
        !evidence.isInBundle(folder.path, of: position), seen.insert(position).inserted
      else { continue }
      let above = reader.evidencePath(folder: index, file: 0).split(separator: "/")
        .dropLast(folder.path.split(separator: "/").count + 1)
      let name = above.last.map(String.init) ?? evidence.description.name
      if LocationTemplate.isUUID(Bytes(utf8: name)) { installs[container.id] = name.uppercased() }
    }
    return installs
  }

  private func identifiedContainerID(of file: FileID) -> String? {
    container(of: file).map { evidence.containers[$0] }.flatMap { $0.isIdentified ? $0.id : nil }
  }
}
