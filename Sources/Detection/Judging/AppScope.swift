import ResidueModel

/// The files of one container, or the files outside any container, with the facts that the steps of
/// ``Judge/app`` need about them.
package final class AppScope {
  /// Facts about a container. `family` is the app that owns it, or nil if it could be any app's. `isSelected`
  /// says whether the scan's scope includes it, and `sharesFiles` whether the Files app shows its
  /// `Documents`.
  package typealias ContainerFacts = (family: String?, isSelected: Bool, sharesFiles: Bool)

  let detector: Detector
  let containerFacts: ContainerFacts
  /// The labels of the control canaries, which the app is meant to store. Finding one shows that the test
  /// ran.
  let controls: Set<String>
  /// The values from captures and from a logout's earlier scans.
  let referenceValues: ReferenceValues
  /// Returns whether `--app` selects the given app, which a record names as its owner.
  let selects: (String?) -> Bool
  private let bundle: UnshippedKeys.BundleReader
  /// The files, with the matches that the steps so far have left. The lazy properties below are computed from
  /// the state of this array when a step first uses them.
  var files: [FileMatches]

  /// The matched values in the web cache's records.
  lazy var webBodies: Set<Bytes> = Set(matches(in: .webCache).map(\.value))

  /// The values that an app-wide exception has lowered somewhere in the app, each with its exception.
  lazy var harmlessValues: [Bytes: ExceptionIndex.Entry] = files.lazy.flatMap(\.matches).reduce(into: [:]) {
    values, match in
    if let exception = detector.exceptions.ofWholeApp.first(where: { $0.outcome == match.rule }) {
      values[match.value] = exception
    }
  }

  /// The API keys in the app's data that its bundle does not contain. The bundle is read only if there is a
  /// key to look for.
  lazy var unshippedKeys: Set<Bytes> = UnshippedKeys.among(
    Set(
      files.flatMap { file in
        file.matches.filter { UnshippedKeys.needsBundleLookup($0, in: file, by: detector) }
      }
      .map(\.value)),
    bundle: bundle)

  private lazy var usersOwnIDs: Set<Bytes> = Set(
    matches(in: .preferences).filter { [.userID, .email].contains(detector.rules[$0.rule].ruleID) }.map(
      \.value))

  package init(
    _ files: [FileMatches], of holder: ContainerFacts, by detector: Detector, controls: Set<String> = [],
    referenceValues: ReferenceValues = .init(), selects: @escaping (String?) -> Bool = { _ in true },
    bundle: @escaping UnshippedKeys.BundleReader = { _ in false }
  ) {
    self.files = files
    self.containerFacts = holder
    self.detector = detector
    self.controls = controls
    self.referenceValues = referenceValues
    self.selects = selects
    self.bundle = bundle
  }

  /// Returns whether the match's column is in records that hold a user id or e-mail address from the app's
  /// preferences.
  func isTheUsers(_ match: Match) -> Bool {
    match.column?.owners.contains { usersOwnIDs.contains($0) } == true
  }

  private func matches(in store: StoreKind) -> [Match] {
    files.filter { $0.carver == store.id }.flatMap(\.matches)
  }
}
