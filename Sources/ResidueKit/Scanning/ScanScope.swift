import ResidueEssentials
import ResidueEvidence

/// The part of the evidence that a scan covers, as chosen by `--app` and `--system-volume`.
///
/// For example, `--app com.example.bank` selects that app's containers, groups and plug-ins, and the records
/// in iOS's own stores that name the app. A container is given as its index in `Evidence.containers`, and nil
/// means outside any container.
struct ScanScope: Sendable {
  /// The folders of iOS's own stores in which each record names the app that it belongs to.
  private static let storesNamingApps: [Bytes] = [
    "UserNotifications/", "SpringBoard/PushStore", "Biome/streams/", "DuetExpertCenter/streams/",
    "CoreDuet/Knowledge", "CrashReporter",
    "DiagnosticReports", "com.apple.nsurlsessiond", "db/diagnostics", ".logarchive/Persist",
    ".logarchive/Special",
    ".logarchive/Signpost", ".logarchive/HighVolume",
  ]

  /// The Biome streams that record only the state of the device, in lower case and without dots. No
  /// third-party app writes to them or is named in them. A stream that is not listed here may contain
  /// anything.
  private static let deviceStreams: Set<String> = [
    "alarm", "clockalarm", "backlight", "devicedisplaybacklight", "carplay", "carplayconnected",
    "devicemetadata",
    "devicepowerbatterylevel", "devicepowerpluggedin", "devicepowerlowpowermode", "devicescreenlocked",
    "devicekeybaglocked", "devicetimezone", "devicewirelessairplanemode", "devicewirelessbluetooth",
    "devicewirelesswifi", "donotdisturbwhiledriving", "findmylocationchange", "gamecontroller", "poicategory",
    "semanticlocation", "sleepmode", "userfocuscomputedmode",
  ]

  /// The selected containers, or nil if there is no `--app` and everything is selected.
  let containers: Set<Int>?
  /// The ids of the selected containers. Empty if everything is selected.
  let ids: Set<String>
  /// The ids of the app groups that `--app` left out, except unidentified ones, which get a separate note.
  let groupsLeftOut: [String]
  /// The unselected containers whose owner is unknown, and which could therefore belong to a selected app.
  let unidentified: Set<Int>
  /// Apple's own containers, and the app groups among them, where apps such as Files keep the user's data.
  private let appleContainers: (all: Set<Int>, groups: Set<Int>)
  private let patterns: [String]
  /// The root folders of the skipped system volumes, and the skipped app bundles on them.
  private var systemVolume: (roots: [String], bundles: Set<Int>) = ([], [])

  /// Resolves the `--app` arguments. Each selector is an id, a glob, or one of the display `names` that the
  /// configuration gives to container ids.
  init(_ selectors: [String], names: [String: String], withSystemVolume: Bool, in evidence: Evidence)
    throws(UsageError)
  {
    let all = evidence.containers
    if !withSystemVolume {
      systemVolume.roots = evidence.systemVolumeRoots
      systemVolume.bundles = Set(all.indices.filter { selectors.isEmpty && all[$0].isOnSystemVolume })
    }
    let apps = selectors.flatMap { selector in
      let named = Set(names.filter { $1.lowercased() == selector.lowercased() }.keys.map { $0.lowercased() })
      // One configuration may name containers on several phones, so keep only the ids in this evidence.
      let present = all.map(\.id).filter { named.contains($0.lowercased()) }
      return !present.isEmpty ? present.uniqued() : [selector]
    }
    let ofApple = all.indices.filter { all[$0].belongsToApple }
    appleContainers = (Set(ofApple), Set(ofApple.filter { all[$0].kind == .group }))
    patterns = apps.flatMap { [$0.lowercased(), $0.lowercased() + ".*"] }
    guard !apps.isEmpty else {
      containers = nil
      ids = []
      groupsLeftOut = []
      unidentified = []
      return
    }
    let groups: [String]
    do { (containers, groups) = try evidence.select(apps: apps) as (Set<Int>, [String]) } catch {
      throw UsageError(error.description)
    }
    ids = Set((containers ?? []).map { all[$0].id })
    unidentified = Set(all.indices.filter { !all[$0].isIdentified }).subtracting(containers ?? [])
    let namelessIDs = Set(unidentified.map { all[$0].id })
    groupsLeftOut = groups.filter { !namelessIDs.contains($0) }
  }

  /// Returns whether a container is selected.
  func includes(_ container: Int?) -> Bool {
    guard let container else { return containers == nil }
    return containers?.contains(container) ?? !systemVolume.bundles.contains(container)
  }

  /// Returns whether a path is scanned: its container is selected, and it is not on a skipped system volume.
  func includes(path: String, in container: Int?) -> Bool {
    includes(container) && !isOnSkippedVolume(path, in: container)
  }

  /// Returns whether `path`, which is relative to `container`, is skipped because it is on the system volume.
  func isOnSkippedVolume(_ path: String, in container: Int?) -> Bool {
    container.map(systemVolume.bundles.contains) ?? SystemVolume.contains(path, below: systemVolume.roots)
  }

  /// Returns whether the app that a record in one of iOS's stores names is selected.
  func includes(app: String?) -> Bool {
    guard containers != nil else { return true }
    guard let app else { return false }
    return ids.contains(app) || patterns.contains { Glob.matches($0, app.lowercased()) }
  }

  /// Returns true for one of Apple's containers, and for nil, which means outside any container. Only the
  /// stores there are trusted to say which app a record belongs to.
  func isSystemOwned(_ container: Int?) -> Bool { container.map(appleContainers.all.contains) ?? true }

  /// Returns whether an unselected folder may have records that name a selected app.
  func mayNameApps(_ folder: EvidenceFolder) -> Bool {
    isSystemOwned(folder.container) && Self.isStoreNamingApps(folder.path)
  }

  /// Returns whether an unselected folder is worth searching for canaries, which are the only way to tie its
  /// data to a selected app.
  func mayContainCanaries(_ folder: EvidenceFolder) -> Bool {
    guard let container = folder.container else { return Self.isUsersSystemData(folder.path) }
    return unidentified.contains(container) || appleContainers.groups.contains(container)
  }

  /// Returns whether a gap belongs in the report. A gap outside the selected containers does if it could hide
  /// a selected app's data.
  func includes(gapAt path: String, in container: Int?, withCanaries: Bool) -> Bool {
    guard !isOnSkippedVolume(path, in: container) else { return false }
    guard !includes(container) else { return true }
    guard !isDeviceStateStream(path, in: container) else { return false }
    guard container == nil else {
      return withCanaries && container.map(appleContainers.groups.contains) == true
    }
    let ancestorsOfAppData = [
      "Containers", "containers", "Application", "AppGroup", "PluginKitPlugin", "mobile", "var", "Keychains",
    ]
    return path == "." || Self.isInputStore(path) || Self.isStoreNamingApps(path)
      || withCanaries && Self.isUsersSystemData(path)
      || path.split(separator: "/").suffix(2).contains { ancestorsOfAppData.contains(String($0)) }
  }

  /// Returns whether `path` is in a stream of device state, such as `Biome/streams/public/Alarm`, which
  /// cannot contain the selected apps' data. Always false if an Apple app is selected, since those write to
  /// such streams.
  func isDeviceStateStream(_ path: String, in container: Int?) -> Bool {
    guard let containers, containers.isDisjoint(with: appleContainers.all), isSystemOwned(container) else {
      return false
    }
    let steps = Array(path.split(separator: "/").drop { $0 != "Biome" })
    return steps.count > 3 && steps[1] == "streams"
      && Self.deviceStreams.contains(steps[3].lowercased().filter { $0 != "." })
  }

  /// Returns whether `path` is in a keyboard cache or a pasteboard.
  static func isInputStore(_ path: String) -> Bool {
    holds(path, oneOf: ["Keyboard", "com.apple.Pasteboard", "com.apple.UIKit.pboard"])
  }

  private static func isStoreNamingApps(_ path: String) -> Bool {
    holds(path, oneOf: storesNamingApps) || path.hasSuffix(".logarchive")
  }

  /// Returns whether `path` is in a keyboard cache, a pasteboard, a log folder, or a `Library` folder other
  /// than those that ship with iOS.
  private static func isUsersSystemData(_ path: String) -> Bool {
    let enclosed = "/\(path)/"
    return isInputStore(path)
      || holds(enclosed, oneOf: ["/Library/", "/logs/", "/log/", "/Logs/"])
        && !holds(enclosed, oneOf: ["/System/Library/", "/MobileAsset/"])
  }

  private static func holds(_ path: String, oneOf parts: [Bytes]) -> Bool {
    parts.contains(where: path.holds)
  }
}
