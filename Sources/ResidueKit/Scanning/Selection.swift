import ResidueEssentials
import ResidueEvidence

/// The part of the evidence that `--app` and `--system-volume` ask for.
struct Selection: Sendable {
  /// The folders of the system's stores whose records name their app.
  private static let storesNamingApps: [Bytes] = [
    "UserNotifications/", "SpringBoard/PushStore", "Biome/streams/", "DuetExpertCenter/streams/",
    "CoreDuet/Knowledge", "CrashReporter",
    "DiagnosticReports", "com.apple.nsurlsessiond", "db/diagnostics", ".logarchive/Persist",
    ".logarchive/Special",
    ".logarchive/Signpost", ".logarchive/HighVolume",
  ]

  /// The Biome streams that record only the state of the device, without their dots and in lower case. No app writes to
  /// them, and they name none. A stream that is not listed here may hold anything.
  private static let deviceStreams: Set<String> = [
    "alarm", "clockalarm", "backlight", "devicedisplaybacklight", "carplay", "carplayconnected",
    "devicemetadata",
    "devicepowerbatterylevel", "devicepowerpluggedin", "devicepowerlowpowermode", "devicescreenlocked",
    "devicekeybaglocked", "devicetimezone", "devicewirelessairplanemode", "devicewirelessbluetooth",
    "devicewirelesswifi", "donotdisturbwhiledriving", "findmylocationchange", "gamecontroller", "poicategory",
    "semanticlocation", "sleepmode", "userfocuscomputedmode",
  ]

  /// Nil when everything is.
  let containers: Set<Int>?
  /// The ids of those containers.
  let ids: Set<String>
  /// Without the nameless ones, which have their own note.
  let groupsLeftOut: [String]
  /// The containers that nothing names, and that may be the selected apps' all the same.
  let nameless: Set<Int>
  /// Apple's own containers, and of those its groups, where the Files app and the like keep the user's data.
  private let apples: (all: Set<Int>, groups: Set<Int>)
  private let patterns: [String]
  /// The roots of the system volumes that are left out, and the bundles on them that `--app` does not ask for.
  private var systemVolume: (roots: [String], bundles: Set<Int>) = ([], [])

  /// Each of `selectors` is an id, a glob, or one of `names`, which the configuration gives by container id.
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
      // One configuration may name the containers of several phones.
      let present = all.map(\.id).filter { named.contains($0.lowercased()) }
      return !present.isEmpty ? present.uniqued() : [selector]
    }
    let ofApple = all.indices.filter { all[$0].isApples }
    apples = (Set(ofApple), Set(ofApple.filter { all[$0].kind == .group }))
    patterns = apps.flatMap { [$0.lowercased(), $0.lowercased() + ".*"] }
    guard !apps.isEmpty else {
      (containers, ids, groupsLeftOut, nameless) = (nil, [], [], [])
      return
    }
    let groups: [String]
    do { (containers, groups) = try evidence.select(apps: apps) as (Set<Int>, [String]) } catch {
      throw UsageError(error.description)
    }
    ids = Set((containers ?? []).map { all[$0].id })
    nameless = Set(all.indices.filter { !all[$0].isIdentified }).subtracting(containers ?? [])
    let namelessIDs = Set(nameless.map { all[$0].id })
    groupsLeftOut = groups.filter { !namelessIDs.contains($0) }
  }

  func includes(_ container: Int?) -> Bool {
    guard let container else { return containers == nil }
    return containers?.contains(container) ?? !systemVolume.bundles.contains(container)
  }

  /// Whether a place is left out because it lies on the system volume. `path` is relative to `container`.
  func leavesOut(_ path: String, in container: Int?) -> Bool {
    container.map(systemVolume.bundles.contains) ?? SystemVolume.holds(path, below: systemVolume.roots)
  }

  /// For an app that a record of the system's names.
  func includes(app: String?) -> Bool {
    guard containers != nil else { return true }
    guard let app else { return false }
    return ids.contains(app) || patterns.contains { Glob.matches($0, app.lowercased()) }
  }

  /// Whether a store there is the system's, so that its word on whose a record is counts.
  func isTheSystems(_ container: Int?) -> Bool { container.map(apples.all.contains) ?? true }

  /// For a folder that is not included: whether its files may have records that name a selected app.
  func mayNameApps(_ folder: EvidenceFolder) -> Bool {
    isTheSystems(folder.container) && Self.isStoreNamingApps(folder.path)
  }

  /// For a folder that is not included. Only a canary could tie what it holds to the selected apps.
  func mayHoldCanaries(_ folder: EvidenceFolder) -> Bool {
    guard let container = folder.container else { return Self.isUsersSystemData(folder.path) }
    return nameless.contains(container) || apples.groups.contains(container)
  }

  /// A gap outside the selected containers counts if the selected apps' data could lie behind it.
  func includes(gapAt path: String, in container: Int?, withCanaries: Bool) -> Bool {
    guard !leavesOut(path, in: container) else { return false }
    guard !includes(container) else { return true }
    guard !rulesOut(path, in: container) else { return false }
    guard container == nil else { return withCanaries && container.map(apples.groups.contains) == true }
    let above = [
      "Containers", "containers", "Application", "AppGroup", "PluginKitPlugin", "mobile", "var", "Keychains",
    ]
    return path == "." || Self.isInputStore(path) || Self.isStoreNamingApps(path)
      || withCanaries && Self.isUsersSystemData(path)
      || path.split(separator: "/").suffix(2).contains { above.contains(String($0)) }
  }

  /// Whether a path lies in a stream such as `Biome/streams/public/Alarm`, which cannot hold the selected apps' data.
  /// Apple's own apps do write to such streams.
  func rulesOut(_ path: String, in container: Int?) -> Bool {
    guard let containers, containers.isDisjoint(with: apples.all), isTheSystems(container) else {
      return false
    }
    let steps = Array(path.split(separator: "/").drop { $0 != "Biome" })
    return steps.count > 3 && steps[1] == "streams"
      && Self.deviceStreams.contains(steps[3].lowercased().filter { $0 != "." })
  }

  static func isInputStore(_ path: String) -> Bool {
    holds(path, oneOf: ["Keyboard", "com.apple.Pasteboard", "com.apple.UIKit.pboard"])
  }

  private static func isStoreNamingApps(_ path: String) -> Bool {
    holds(path, oneOf: storesNamingApps) || path.hasSuffix(".logarchive")
  }

  /// A `Library` or logs, but not the operating system's own files.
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
