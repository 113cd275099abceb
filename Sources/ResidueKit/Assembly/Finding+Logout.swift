import ResidueDetection
import ResidueModel

extension Finding {
  private static let titleEnding: String = "after logout"

  /// Advice on deleting data from each kind of store, by store id. Each text completes the sentence "Delete
  /// this data at sign-out".
  private static let deletions: [String: String] = [
    StoreKind.preferences.id: ", with removeObject(forKey:) or removePersistentDomain(forName:).",
    StoreKind.urlCache.id: ", with URLCache.removeAllCachedResponses(), or stop caching these requests.",
    StoreKind.cookies.id:
      ", with HTTPCookieStorage.removeCookies(since:) or the web view's WKHTTPCookieStore.",
    StoreKind.webStorage.id: webDeletion, StoreKind.webCache.id: webDeletion,
    StoreKind.sqlite.id:
      ". Deleted rows can stay in the file, so remove the database with its -wal and -shm files.",
    StoreKind.realm.id: ", with Realm.deleteFiles(for:).",
    StoreKind.keyValue.id: ", by clearing the store or removing its files.",
  ]
  private static let webDeletion: String = ", with WKWebsiteDataStore.removeData(ofTypes:modifiedSince:)."

  /// Rewrites the title and the fix for a logout's report, where the problem is that the data was not
  /// deleted.
  ///
  /// "Access token in preferences" becomes "Access token in preferences after logout".
  mutating func rewordForLogout(in store: StoreKind) {
    afterLogout = true
    if !title.hasSuffix(Self.titleEnding) { title += " " + Self.titleEnding }
    if ruleID == .keptData {
      // Count paths with their ids replaced by `*`, so that a diff notices a new kind of file in a folder but
      // not one more cached picture.
      let names = occurrences.map { LocationTemplate.replacingMasksWithIDs($0.path + Self.request(of: $0)) }
      distinctValues = Set(names.map(ContainerContents.hash(ofPath:))).count
    }
    // Keychain items, snapshots and iOS's own stores keep their usual advice. For example, an app cannot
    // delete a word that the keyboard has learned.
    guard !isStored(in: .keychain), !isStored(in: .snapshot), !store.isOutsideContainers,
      outsideContainer != true
    else { return }
    let sdkFix = fix.filter { paragraph in sdk.map { paragraph.hasPrefix("\($0) wrote this.") } == true }
    let deletedDataFix = occurrences.contains { $0.state == .remnant } ? [store.advice.remnantFix] : []
    // If only deleted data is left, the app already deletes it at sign-out, and only has to erase it too.
    let isLive = occurrences.contains { $0.state == .live }
    let deletion = isLive ? ["Delete this data at sign-out" + (Self.deletions[carver] ?? ".")] : []
    fix = deletion + deletedDataFix + sdkFix
  }

  /// Returns the cached request that an occurrence is in, such as `GET https://…/me`, or else an empty
  /// string. The generated name of the body's file, which follows in parentheses, is left out.
  private static func request(of occurrence: Occurrence) -> String {
    let step = occurrence.structuredLocation.steps.first { $0.kind == .request }
    return step.map { String($0.text.prefix { $0 != "(" }).trimming(where: \.isBlank) } ?? ""
  }
}
