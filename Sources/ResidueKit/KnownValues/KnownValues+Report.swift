import ResidueEvidence
import ResidueFormats

extension ReferenceValues {
  /// Returns gaps if the signed-out evidence, with this `kind` and these `apps`, cannot show what survived
  /// the logout. Baselines match these gaps by their wording, so do not change it.
  func gaps(ofSignedOut kind: EvidenceKind?, apps: [App]) -> [Gap] {
    let ids = apps.filter(\.identified).map(\.id)
    let checks: [(applies: Bool, reason: StaticString)] = [
      (
        kind == .file && !lastEvidence.isOneFile,
        "the signed-out source is a single file; give the copy of the app, and not a report"
      ),
      (
        (kind == .container || kind == .xcappdata) && !ids.isEmpty && !lastEvidence.apps.isEmpty
          && lastEvidence.apps.isDisjoint(with: ids),
        "the signed-out source is another app than the signed-in one"
      ),
      (
        lastEvidence.hasLeakInCaches && !apps.isEmpty && apps.allSatisfy { $0.hasCaches == false },
        "the signed-out source lacks all of Library/Caches, where the signed-in one held something"
      ),
    ]
    return checks.filter { isLogout && $0.applies }.map {
      Gap(app: nil, path: Printable("."), reason: Printable($0.reason))
    }
  }

  /// Returns the canary labels that appear in no capture, or nil if there are no captures.
  func canariesNotInCapture(among labels: Set<String>) -> [String]? {
    captures.isEmpty ? nil : labels.subtracting(captures.flatMap(\.canaries)).sorted()
  }

  /// A gap for each network capture if none of them contains a canary, since they are then probably from
  /// another test run. One canary in any capture is enough, because a test may be recorded in several files.
  var gapsOfCaptures: [Gap] {
    guard captures.allSatisfy(\.canaries.isEmpty) else { return [] }
    return captures.map {
      Gap(
        app: nil, path: $0.name,
        reason: Printable("the capture contains none of the canaries, so it may be from another test run"))
    }
  }

  /// A note for each capture that has no canary, provided that another capture has one.
  var notesOnCaptures: [Note] {
    guard gapsOfCaptures.isEmpty else { return [] }
    return captures.filter(\.canaries.isEmpty).map {
      "The capture \($0.name.wrappedValue) contains none of the canaries. Check that it is from this test run."
    }
  }

  /// Returns notes on what limits a logout's result. `installs` has the signed-out container's UUID for each
  /// app.
  ///
  /// A changed UUID is a note and not a gap, since iOS also renames a container when a test installs the app
  /// over itself.
  func notesOnLogout(installs: [String: String], by printer: Printer) -> [Note] {
    let moved = installs.filter { app, uuid in lastEvidence.installs[app].map { $0 != uuid } == true }.keys
      .sorted()
    var notes: [Note] = moved.map {
      Note(
        "The signed-out copy may be another install of \(printer.appID($0).wrappedValue): its container has a different "
          + "UUID. If the app was reinstalled in between, or the copies are from different devices, this report says "
          + "nothing about the logout.")
    }
    if freshContents == nil {
      notes.append(
        Note(
          "Files, keys and tables that no rule recognises, such as photos, were not compared.",
          hint: "To compare them, add --fresh with a copy of the app from before any sign-in."))
    }
    return notes
  }

  /// Returns whether a Keychain item contains a canary, or a secret that the signed-in copy had.
  func survives(_ entry: KeychainAudit.Entry) -> Bool {
    guard let secret = entry.item.secret, !entry.isSystemOwned else { return false }
    return !entry.allCanaries.isEmpty
      || ([secret, Self.keychainOnlyKey(secret)] + entry.distinctiveSecrets).contains {
        matchesByValue[$0] != nil
      }
  }

  /// Returns the key in `matchesByValue` for a secret that should be searched for only in the Keychain, such
  /// as `true`. It is a hash of the secret, so that no file matches it.
  static func keychainOnlyKey(_ secret: Bytes) -> Bytes {
    HashFunction.sha256.hash(Bytes(joining: ["Keychain item ", secret]))
  }
}
