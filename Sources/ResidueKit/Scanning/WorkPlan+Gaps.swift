import ResidueEvidence
import ResidueFormats
import ResidueModel

extension WorkPlan {
  /// Clears the damage of files that cannot hold a selected app's data. Coverage then counts them as "not
  /// read", which unlike a gap does not fail the scan.
  func excuseHarmlessDamage(in results: inout [FileResult]) {
    for (index, result) in results.enumerated() where !result.damage.isEmpty && isRuledOut(result) {
      results[index].damage = []
      results[index].notRead = [NotRead(kind: .opaque, bytes: result.size)]
    }
  }

  /// Returns whether the file only records the device's state, such as its battery level, and so cannot
  /// concern the selected apps. Returns false if one of its matches belongs to a selected app after all.
  private func isRuledOut(_ result: FileResult) -> Bool {
    scope.isDeviceStateStream(path(of: result.file), in: container(of: result.file))
      && !result.matches.contains { scope.includes(app: $0.owner) }
  }

  /// Returns whether the evidence is a single file that no carver claimed and that has no known file type.
  func isOneUnknownFile(_ results: [FileResult]) -> Bool {
    guard evidence.description.evidenceKind == .file, let file = units.first,
      results.allSatisfy({ $0.carver == nil }),
      let head = try? evidence.makeReader().contents(ofFile: file).read(
        at: 0, upTo: FileType.headSize)
    else { return false }
    return [".bin", ".txt"].contains(FileType.suffix(of: head).description)
  }

  /// Returns the scan's gaps: folders that could not be listed, damaged Keychains and files, unselected
  /// containers with damaged metadata, and evidence that is just one file of random-looking bytes.
  func gaps(among results: [FileResult], by printer: Printer) -> [Gap] {
    let unlisted = evidence.gaps.filter {
      $0.reason == Evidence.linkedContainerReason
        || scope.includes(gapAt: $0.path, in: $0.container, withCanaries: !detector.canaries.isEmpty)
    }
    let keychains = keychain.files.filter { !$0.damage.isEmpty }.map {
      (container: Int?.none, path: $0.path, reason: $0.damage.joined(separator: "; "))
    }
    let unread = results.filter { !$0.damage.isEmpty && !isRuledOut($0) }.map {
      (container: container(of: $0.file), path: path(of: $0.file), reason: $0.damage.joined(separator: "; "))
    }
    let unidentified = evidence.containers.indices.filter {
      evidence.containers[$0].hasDamagedMetadata && !scope.includes($0)
        && !scope.isOnSkippedVolume(".", in: $0)
    }
    .map {
      (
        container: Optional($0), path: ".",
        reason: "its metadata is damaged, so --app cannot tell whose it is"
      )
    }
    // A file of random-looking bytes is usually only counted. If it is the whole evidence, the scan would
    // pass with nothing read, so it is a gap.
    let opaque = (isOneUnknownFile(results) ? results : []).filter { result in
      result.keyIn == nil
        && result.notRead.contains { $0.kind == NotRead.Kind.opaque.rawValue && $0.bytes > result.size / 2 }
    }.map {
      (
        container: Int?.none, path: path(of: $0.file),
        reason:
          "the only file is encrypted or compressed in an unknown format; give the app's folder, a zip, a tar or a backup"
      )
    }
    return (unlisted + keychains + unread + unidentified + opaque).map {
      Gap(
        app: $0.container.map { evidence.containers[$0].reportedID(printer) }, path: printer.text($0.path),
        reason: printer.text($0.reason))
    }
  }
}
