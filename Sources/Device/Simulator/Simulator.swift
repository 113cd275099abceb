import ResidueEssentials
import ResidueFormats
import ResidueModel
import ResiduePlatform

/// A Simulator on this Mac, as listed by `xcrun simctl`.
package struct Simulator {
  package let udid: String
  package let name: String
  /// The runtime's identifier, such as `com.apple.CoreSimulator.SimRuntime.iOS-17-2`.
  let runtime: String
  let deviceType: String?
  package let state: String
  let dataPath: String?

  /// The system's name and version, such as `iOS 17.2`.
  package var system: String {
    let words = (runtime.split(separator: ".").last ?? "").split(separator: "-")
    return "\(words.first ?? "") \(words.dropFirst().joined(separator: "."))"
  }

  package var isBooted: Bool { state == "Booted" }

  /// Returns the Simulators whose runtime is installed, with the booted ones first.
  package static func all() throws -> [Simulator] {
    let (status, output) = try simctl(["list", "devices", "--json"])
    // simctl may print warnings before the JSON.
    let list = JSONDocument.parse(output.slice(from: output.find("{") ?? 0)).value["devices"]?.members
    guard status == 0, let list else {
      throw DeviceError("simctl could not list the simulators: \(reason(in: output))")
    }
    let all = list.flatMap { runtime in
      (runtime.value.items ?? []).filter { $0["isAvailable"]?.bool != false }.map {
        Simulator(
          udid: $0["udid"]?.string ?? "", name: $0["name"]?.string ?? "", runtime: runtime.key.string,
          deviceType: $0["deviceTypeIdentifier"]?.string, state: $0["state"]?.string ?? "",
          dataPath: $0["dataPath"]?.string)
      }
    }
    return all.filter(\.isBooted) + all.filter { !$0.isBooted }
  }

  /// Returns the Simulator with the given UDID. Without a UDID, returns the booted Simulator, or if none is
  /// booted, the one that has `app`. Throws unless exactly one fits.
  package static func chosen(udid: String?, for app: String) throws -> Simulator {
    let named = try all().filter { udid == nil || $0.udid.lowercased() == udid?.lowercased() }
    guard udid == nil || !named.isEmpty else {
      throw DeviceError("no simulator has that UDID; 'residue simulator list' lists them")
    }
    let booted = named.filter(\.isBooted)
    let candidates =
      udid != nil ? named : booted.isEmpty ? named.filter { $0.folder.bundle(of: app) != nil } : booted
    guard candidates.count < 2 else {
      let names = candidates.map { "\($0.udid) (\($0.name))" }.joined(separator: ", ")
      throw DeviceError(
        "several simulators \(booted.isEmpty ? "have the app" : "are booted"); choose one with --udid: \(names)"
      )
    }
    guard let simulator = candidates.first else {
      throw DeviceError(
        "no simulator is booted, and none has \(app) installed; install the app and run it once")
    }
    return simulator
  }

  var folder: SimulatorFolder { SimulatorFolder(path: dataPath ?? "") }

  /// Makes the Simulator write its pending preferences to disk, and returns whether that worked.
  ///
  /// cfprefsd normally delays writes by many seconds, but writes everything when it is terminated.
  func flushPreferences() throws -> Bool {
    let label = "com.apple.cfprefsd.xpc.daemon"
    // Returns the daemon's process id, "-" if it is not running, or nil if launchctl does not list it.
    func process() throws -> Substring? {
      let jobs = try Self.simctl(["spawn", udid, "launchctl", "list"]).output.string.split(separator: "\n")
      return jobs.first { $0.hasSuffix(label) }?.split(whereSeparator: \.isWhitespace).first
    }
    guard let running = try process() else { return false }
    guard running != "-" else { return true }
    let wasEnded = try ["user/\(getuid())", "system"].contains {
      try Self.simctl(["spawn", udid, "launchctl", "kill", "SIGTERM", "\($0)/\(label)"]).status == 0
    }
    for _ in 0..<100 where wasEnded {
      guard let now = try process() else { return false }
      if now != running { return true }
      usleep(100_000)
    }
    return false
  }

  /// Returns the app's containers of one kind: `app`, `data` or `groups`, as simctl calls them. simctl
  /// answers only for a booted Simulator, so for one that is shut down, its data folder is searched instead.
  func containers(_ kind: String, of app: String) throws -> [(id: String, path: String)] {
    let notInstalled = DeviceError("\(app) is not installed on \(name)")
    guard isBooted else {
      guard let containers = folder.containers(kind, of: app) else { throw notInstalled }
      return containers
    }
    let (status, output) = try Self.simctl(["get_app_container", udid, app, kind])
    guard status == 0 else {
      guard output.find("No such file") == nil else { throw notInstalled }
      throw DeviceError("simctl could not find the containers of \(app): \(Self.reason(in: output))")
    }
    // simctl prints one path on each line. A group's path comes after the group's id and a tab.
    return output.string.split(separator: "\n").compactMap { line in
      let parts = line.split(separator: "\t", maxSplits: 1).map(String.init)
      return parts.last?.hasPrefix("/") == true
        ? (parts.count == 2 ? parts[0] : app, parts[parts.count - 1]) : nil
    }
  }

  /// Terminates the app. It is not an error if the app was not running.
  func terminate(_ app: String) throws {
    let (status, output) = try Self.simctl(["terminate", udid, app])
    let wasNotRunning =
      status == 3 || output.find("nothing to terminate") != nil || output.find("not currently running") != nil
    guard status == 0 || wasNotRunning else {
      throw DeviceError("simctl could not quit \(app): \(Self.reason(in: output))")
    }
  }

  private static func simctl(_ arguments: [String]) throws -> (status: Int32, output: Bytes) {
    let needsXcode = DeviceError(
      "simulators need a Mac with Xcode; install it, and choose it with xcode-select")
    let result: (status: Int32, output: Bytes)
    do {
      result = try Subprocess("xcrun", ["simctl"] + arguments).run(
        on: Bytes(), withErrorOutput: true, timeout: .seconds(120))
    } catch {
      throw error == .notStarted ? needsXcode : DeviceError("simctl did not answer; restart the simulator")
    }
    guard result.status == 0 || result.output.find("xcrun: error") == nil else { throw needsXcode }
    return result
  }

  private static func reason(in output: Bytes) -> String {
    String(output.string.split(separator: "\n").prefix(2).joined(separator: " ").prefix(300))
  }
}
