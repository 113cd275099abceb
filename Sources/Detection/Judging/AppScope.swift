import ResidueModel

/// The files of one container, or the files outside any container, with the facts that the steps of
/// ``Judge/app`` need about them.
package final class AppScope {
  /// Facts about a container. `family` is the id of the app that owns it, or nil if it could be any app's.
  /// `isSelected` says whether `--app` selects it, and `sharesFiles` whether the Files app shows its
  /// `Documents`.
  package typealias ContainerFacts = (family: String?, isSelected: Bool, sharesFiles: Bool)

  let detector: Detector
  let containerFacts: ContainerFacts
  /// The labels of the control canaries, which the app is meant to store. Finding one shows that the test
  /// ran.
  let controls: Set<String>
  /// The values that were found in captures or, when a logout is checked, in the signed-in copy of the app.
  let referenceValues: ReferenceValues
  /// Returns whether `--app` selects the app with the given id. In a store that several apps share, each
  /// record may name the app that owns it.
  let selects: (String?) -> Bool
  private let bundle: UnshippedKeys.BundleReader
  /// The files, with the matches that ``Judge`` has not dropped so far. Each lazy property below is computed
  /// on first use, so it does not see the changes of later judging steps.
  var files: [FileMatches]

  /// The matched values in the web cache's records.
  lazy var webBodies: Set<Bytes> = Set(matches(in: .webCache).map(\.value))

  /// The values that some file stores under a name which shows them to be harmless, each with the exception
  /// that says so. The same value is then lowered in the app's other files too.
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
    _ files: [FileMatches], of containerFacts: ContainerFacts, by detector: Detector,
    controls: Set<String> = [],
    referenceValues: ReferenceValues = .init(), selects: @escaping (String?) -> Bool = { _ in true },
    bundle: @escaping UnshippedKeys.BundleReader = { _ in false }
  ) {
    self.files = files
    self.containerFacts = containerFacts
    self.detector = detector
    self.controls = controls
    self.referenceValues = referenceValues
    self.selects = selects
    self.bundle = bundle
  }

  /// Returns whether `match` comes from the user's own records: those that also hold a user id or e-mail
  /// address which is in the app's preferences.
  func isTheUsers(_ match: Match) -> Bool {
    match.column?.owners.contains { usersOwnIDs.contains($0) } == true
  }

  private func matches(in store: StoreKind) -> [Match] {
    files.filter { $0.carver == store.id }.flatMap(\.matches)
  }
}
