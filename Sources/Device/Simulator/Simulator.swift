import ResidueEssentials
import ResidueFormats
import ResidueModel
import ResiduePlatform

/// A Simulator on this Mac, as `xcrun simctl` knows it.
package struct Simulator {
  package let udid: String
  package let name: String
  /// As in `com.apple.CoreSimulator.SimRuntime.iOS-17-2`.
  let runtime: String
  let deviceType: String?
  package let state: String
  let dataPath: String?

  package var system: String {
    let words = (runtime.split(separator: ".").last ?? "").split(separator: "-")
    return "\(words.first ?? "") \(words.dropFirst().joined(separator: "."))"
  }

  package var isBooted: Bool { state == "Booted" }

  /// Those whose runtime is installed, booted ones first.
  package static func all() throws -> [Simulator] {
    let (status, output) = try simctl(["list", "devices", "--json"])
    // Warnings may come before the document.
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

  /// The one with this UDID, else the one that is booted, else the one that has the app.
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
      throw DeviceError("no simulator is booted, and none has \(app)")
    }
    return simulator
  }

  var folder: SimulatorFolder { SimulatorFolder(path: dataPath ?? "") }

  /// cfprefsd writes preferences many seconds late, and at once when it is ended. False if it could not be.
  func flushPreferences() throws -> Bool {
    let label = "com.apple.cfprefsd.xpc.daemon"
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

  /// `kind` is `app`, `data` or `groups`. Groups come one to a line, each after its id and a tab.
  func containers(_ kind: String, of app: String) throws -> [(id: String, path: String)] {
    guard isBooted else {
      return try folder.containers(kind, of: app)
        ?? { throw DeviceError("\(app) is not installed on \(name)") }()
    }
    let (status, output) = try Self.simctl(["get_app_container", udid, app, kind])
    guard status == 0 else {
      guard output.find("No such file") == nil else {
        throw DeviceError("\(app) is not installed on \(name)")
      }
      throw DeviceError("simctl could not find the containers of \(app): \(Self.reason(in: output))")
    }
    return output.string.split(separator: "\n").compactMap { line in
      let parts = line.split(separator: "\t", maxSplits: 1).map(String.init)
      return parts.last?.hasPrefix("/") == true
        ? (parts.count == 2 ? parts[0] : app, parts[parts.count - 1]) : nil
    }
  }

  /// An app that is not running is no error.
  func terminate(_ app: String) throws {
    let (status, output) = try Self.simctl(["terminate", udid, app])
    let wasNotRunning =
      status == 3 || output.find("nothing to terminate") != nil || output.find("not currently running") != nil
    guard status == 0 || wasNotRunning else {
      throw DeviceError("simctl could not end \(app): \(Self.reason(in: output))")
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
