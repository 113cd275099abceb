import Foundation
import ResidueModel
import Testing

/// Runs the built `residue`, or another program, in a scratch folder and a bare environment.
struct CommandRunner {
  struct Outcome {
    let status: Int32
    let output: String
    let errors: String

    func json() throws -> [String: Any] {
      try JSONSerialization.jsonObject(with: Data(output.utf8)) as? [String: Any] ?? [:]
    }

    func report() throws -> Report { try JSONDecoder().decode(Report.self, from: Data(output.utf8)) }

    /// Exit 2, nothing on standard output, and one line that holds `text`.
    func isRefusal(saying text: String) -> Bool {
      status == 2 && output.isEmpty && errors.contains(text) && errors.split(separator: "\n").count == 1
    }
  }

  /// `RESIDUE_BINARY` puts a packaged binary to the same tests. Linking statically changes Foundation.
  static let executable = ProcessInfo.processInfo.environment["RESIDUE_BINARY"] ?? built("residue")

  static func built(_ product: String) -> String {
    let bundle = Bundle(for: Scratch.self).bundleURL
    let folder = bundle.pathExtension == "xctest" ? bundle.deletingLastPathComponent() : bundle
    return folder.appendingPathComponent(product).path
  }

  let scratch: Scratch
  var environment: [String: String]

  init() throws {
    scratch = try Scratch()
    // Always set, so that no test can reach the machine's own usbmuxd. The path is relative to the scratch folder,
    // since macOS allows a socket's path only 104 bytes.
    environment = [
      "PATH": ProcessInfo.processInfo.environment["PATH"] ?? "", "HOME": scratch.path, "TERM": "xterm",
      "USBMUXD_SOCKET_ADDRESS": "UNIX:usbmuxd",
    ]
  }

  /// The folder that `extract` made for the evidence's one nameless app.
  func extractedApp(in folder: String) throws -> String {
    try #require(names(in: folder).first { !$0.contains(".") && !["SHA256SUMS", "viewer"].contains($0) })
  }

  /// Lets a shell script call the built command as `residue`.
  mutating func putExecutableOnPath() {
    let folder = URL(fileURLWithPath: Self.executable).deletingLastPathComponent().path
    environment["PATH"] = "\(folder):\(environment["PATH"] ?? "")"
  }

  static func sample(_ name: String) -> String { "\(Repository.root)/Samples/\(name)" }

  static func isInstalled(_ program: String) -> Bool {
    (try? CommandRunner().run(["sh", "-c", "command -v \(program)"]).status) == 0
  }

  @discardableResult
  func callAsFunction(_ arguments: String...) throws -> Outcome { try run([Self.executable] + arguments) }

  func run(_ command: [String]) throws -> Outcome {
    let streams = try Scratch()
    let process = process(command)
    process.standardOutput = FileHandle(forWritingAtPath: try streams.write("output", ""))
    process.standardError = FileHandle(forWritingAtPath: try streams.write("errors", ""))
    try process.run()
    process.waitUntilExit()
    return Outcome(
      status: process.terminationStatus, output: try streams.read("output").string,
      errors: try streams.read("errors").string)
  }

  /// Returns all that the terminal showed. `reply` is typed once `prompt` has appeared.
  func onTerminal(
    _ arguments: [String], after prompt: String? = nil, typing reply: String = ""
  ) throws -> (screen: String, status: Int32, echoes: Bool) {
    var ours: Int32 = -1
    var theirs: Int32 = -1
    guard openpty(&ours, &theirs, nil, nil, nil) == 0 else { throw POSIXError(.EIO) }
    let screen = FileHandle(fileDescriptor: ours)
    let device = FileHandle(fileDescriptor: theirs)
    defer { close(ours) }
    let process = process([Self.executable] + arguments)
    process.standardInput = device
    process.standardOutput = device
    process.standardError = device
    try process.run()
    close(theirs)
    var shown = Data()
    var prompt = prompt
    var buffer = [UInt8](repeating: 0, count: 4096)
    while case let count = read(ours, &buffer, 4096), count > 0 {
      shown += buffer.prefix(count)
      if let text = prompt, String(decoding: shown, as: UTF8.self).contains(text) {
        try screen.write(contentsOf: Data(reply.utf8))
        prompt = nil
      }
    }
    process.waitUntilExit()
    var settings = termios()
    tcgetattr(ours, &settings)
    return (
      String(decoding: shown, as: UTF8.self), process.terminationStatus,
      settings.c_lflag & tcflag_t(ECHO) != 0
    )
  }

  func process(_ command: [String]) -> Process {
    let process = Process()
    process.executableURL = URL(fileURLWithPath: "/usr/bin/env")
    process.arguments = command
    process.environment = environment
    process.currentDirectoryURL = URL(fileURLWithPath: scratch.path)
    process.standardInput = FileHandle.nullDevice
    return process
  }

  func names(in folder: String = ".") throws -> [String] {
    try FileManager.default.contentsOfDirectory(atPath: scratch[folder]).sorted()
  }

  func permissions(of name: String) throws -> Int? {
    try FileManager.default.attributesOfItem(atPath: scratch[name])[.posixPermissions] as? Int
  }
}
