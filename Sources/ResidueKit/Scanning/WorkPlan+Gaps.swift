import ResidueEvidence
import ResidueFormats
import ResidueModel

extension WorkPlan {
  /// Turns damage that cannot hide the selected apps' data from a gap into a file that is counted as not read.
  func excuseHarmlessDamage(in results: inout [FileResult]) {
    for (index, result) in results.enumerated() where !result.damage.isEmpty && isRuledOut(result) {
      results[index].damage = []
      results[index].notRead = [NotRead(kind: .opaque, bytes: result.size)]
    }
  }

  /// A record that does name a selected app proves that the stream can hold its data.
  private func isRuledOut(_ result: FileResult) -> Bool {
    selection.rulesOut(path(of: result.file), in: container(of: result.file))
      && !result.matches.contains { selection.includes(app: $0.owner) }
  }

  /// Whether the source is a single file that no carver claimed, and that is no document or picture either.
  func isOneUnknownFile(_ results: [FileResult]) -> Bool {
    guard evidence.description.sourceKind == .file, let file = units.first,
      results.allSatisfy({ $0.carver == nil }),
      let head = try? evidence.makeReader().open(folder: file.folder, file: file.file).source.read(
        at: 0, upTo: FileType.headSize)
    else { return false }
    return [".bin", ".txt"].contains(FileType.suffix(of: head).description)
  }

  func gaps(among results: [FileResult], by printer: Printer) -> [Gap] {
    let unlisted = evidence.gaps.filter {
      $0.reason == Evidence.linkedContainer
        || selection.includes(gapAt: $0.path, in: $0.container, withCanaries: !detector.canaries.isEmpty)
    }
    let keychains = keychain.files.filter { !$0.damage.isEmpty }.map {
      (container: Int?.none, path: $0.path, reason: $0.damage.joined(separator: "; "))
    }
    let unread = results.filter { !$0.damage.isEmpty && !isRuledOut($0) }.map {
      (container: container(of: $0.file), path: path(of: $0.file), reason: $0.damage.joined(separator: "; "))
    }
    let nameless = evidence.containers.indices.filter {
      evidence.containers[$0].hasLostItsName && !selection.includes($0) && !selection.leavesOut(".", in: $0)
    }
    .map {
      (
        container: Optional($0), path: ".",
        reason: "its metadata is damaged, so --app cannot tell whose it is"
      )
    }
    // Among an app's files, one that is opaque is only counted. Alone, it would pass with nothing read.
    let opaque = (isOneUnknownFile(results) ? results : []).filter { result in
      result.keyIn == nil
        && result.notRead.contains { $0.kind == NotRead.Kind.opaque.rawValue && $0.bytes > result.size / 2 }
    }.map {
      (
        container: Int?.none, path: path(of: $0.file),
        reason:
          "the only file is encrypted or compressed in no known format; give the app's folder, a zip, a tar or a backup"
      )
    }
    return (unlisted + keychains + unread + nameless + opaque).map {
      Gap(
        app: $0.container.map { evidence.containers[$0].reportedID(printer) }, path: printer.text($0.path),
        reason: printer.text($0.reason))
    }
  }
}
