import ResidueFormats
import ResidueModel

/// Reads the notifications that iOS has shown for an app, or will show.
struct NotificationCarver: Carver {
  private static let kind: StoreKind = .init(
    id: "notification", title: "Notifications", home: .deviceAndBackup,
    advice: StoreAdvice(
      place: "a notification",
      fix:
        "iOS stores each notification's text and userInfo, and includes them in backups. Send notifications "
        + "without sensitive content, and fetch the details when the app opens. Call "
        + "removeAllDeliveredNotifications() and removeAllPendingNotificationRequests() on logout.",
      references: StoreAdvice.localStorage + ["MASVS-PLATFORM-3", "CWE-200"]))

  let descriptor: CarverDescriptor = .init(
    kind: kind, summary: "Each app's delivered, pending and staged notifications, and their attachments",
    claims: [
      "UserNotifications/*/*.plist", "UserNotifications/*/staging/*", "UserNotifications/*/Attachments/*",
      "SpringBoard/PushStore/*.pushstore",
    ].map(Claim.path)
  ).setting(\.namesApps)

  func carve(_ file: Artifact, into sink: RecordSink) throws {
    var app: String?
    try sink.recordingDamage { app = try owner(of: file) }
    try sink.emitSystemFile(file, of: app, in: "UserNotifications")
  }

  /// Returns the bundle id of the app that a notification file belongs to. Older iOS versions name the file
  /// or its folder after the app. Newer ones map folders to apps in `UserNotifications/Library.plist`.
  private func owner(of file: Artifact) throws(FormatError) -> String? {
    let name = Bytes(utf8: file.name)
    guard !name.hasSuffix(".pushstore") else {
      return AppDirectory.bundleID(name.slice(upTo: name.count - ".pushstore".utf8.count))
    }
    let steps = Bytes(utf8: file.path).parts(separatedBy: "/").reversed().prefix { $0 != "UserNotifications" }
    let folder = steps.last
    if let id = AppDirectory.bundleID(folder) { return id }
    guard
      let list = try file.neighbour(
        String(repeating: "../", count: max(steps.count - 1, 0)) + "Library.plist")
    else { return nil }
    let plist = try PropertyList.parse(list)
    return AppDirectory.bundleID(
      (KeyedArchive.resolve(plist) ?? plist).members?.first { $0.value.bytes == folder }?.key)
  }
}
