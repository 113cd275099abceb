import ResidueEvidence
import ResidueModel

extension WorkPlan {
  /// Not yet scrubbed.
  func gaps(among results: [FileResult], id: (Container) -> String = \.id) -> [Gap] {
    let unlisted = evidence.gaps.filter {
      $0.reason == Evidence.linkedContainer
        || selection.includes(gapAt: $0.path, in: $0.container, withCanaries: !detector.canaries.isEmpty)
    }
    let keychains = keychain.files.filter { !$0.damage.isEmpty }.map {
      (container: Int?.none, path: $0.path, reason: $0.damage.joined(separator: "; "))
    }
    let unread = results.filter { !$0.damage.isEmpty }.map {
      (container: container(of: $0.file), path: path(of: $0.file), reason: $0.damage.joined(separator: "; "))
    }
    let nameless = evidence.containers.indices.filter {
      evidence.containers[$0].hasLostItsName && !selection.includes($0)
    }
    .map {
      (
        container: Optional($0), path: ".",
        reason: "its metadata is damaged, so --app cannot tell whose it is"
      )
    }
    return (unlisted + keychains + unread + nameless).map {
      Gap(app: $0.container.map { id(evidence.containers[$0]) }, path: $0.path, reason: $0.reason)
    }
  }
}
