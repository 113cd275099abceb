import Foundation
import ResidueModel
import Testing

/// Runs `Tests/device_double` on a socket in the runner's scratch folder, for as long as it lives.
final class DeviceDouble {
  /// See `scenario.py` for what each property does.
  struct Phone: Encodable {
    var udid: String = "00008110-000A1B2C3D4E5F60"
    var apps: [App] = [
      App(), App(id: "com.example.files", executable: "Files", signing: "sharing"),
      App(id: "com.example.shop", executable: "Shop", signing: "store"),
      App(id: "com.apple.mobilesafari", executable: "MobileSafari", signing: "store"),
    ]
    var trust: String = "trusted"
    var locked: Bool = false
    var refused: [String] = []
    var extraNames: [String] = []
    var log: [String] = []
    var osTrace: String = "offered"
    var backup: String = CommandRunner.sample("backup")
    var unplugAt: String = ""
    var connection: String = "USB"
  }

  struct App: Encodable {
    var id: String = "com.example.bank"
    var executable: String = "Bank"
    var signing: String = "development"
    var container: String = CommandRunner.sample("leaky-v1")
  }

  /// A throwaway key and certificate for the TLS that devices insist on, made once.
  private static let identity: Result<[String: Bytes], any Error> = Result {
    let runner = try CommandRunner()
    let request =
      "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=double -keyout key.pem -out certificate.pem"
    _ = try runner.run(request.split(separator: " ").map(String.init))
    return try ["key.pem", "certificate.pem"].reduce(into: [:]) { $0[$1] = try runner.scratch.read($1) }
  }

  let residue: CommandRunner
  private let process: Process
  private let lifeline: Pipe = Pipe()

  init(_ phones: Phone...) throws {
    residue = try CommandRunner()
    let encoder = JSONEncoder()
    encoder.keyEncodingStrategy = .convertToSnakeCase
    try residue.scratch.write("scenario.json", Bytes(try encoder.encode(phones)))
    for (name, content) in try Self.identity.get() { try residue.scratch.write(name, content) }
    process = residue.process(["python3", "-B", "-m", "device_double", residue.scratch.path])
    process.environment = ProcessInfo.processInfo.environment
    process.currentDirectoryURL = URL(fileURLWithPath: "\(Repository.root)/Tests")
    let announcement = Pipe()
    process.standardInput = lifeline
    process.standardOutput = announcement
    try process.run()
    try #require(!announcement.fileHandleForReading.availableData.isEmpty, "the double did not start")
  }

  deinit {
    try? lifeline.fileHandleForWriting.close()
    process.waitUntilExit()
  }

  /// The requests so far that could have changed a device or its pairing.
  func changes() throws -> [Substring] {
    let harmless: Set<Substring> = [
      "ListDevices", "ReadBUID", "ReadPairRecord", "Connect", "QueryType", "GetValue", "StartSession",
      "StopSession", "StartService", "Browse", "VendContainer", "VendDocuments", "Backup", "StartActivity",
    ]
    return try residue.scratch.read("journal").string.split(separator: "\n")
      .filter { !harmless.contains($0.split(separator: " ")[1]) }
  }
}
