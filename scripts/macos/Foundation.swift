// Signatures from macOS 13's Foundation and Darwin overlay, for scripts/check-macos. Nothing here runs.
// swift-format-ignore-file: AlwaysUseLowerCamelCase

@_exported import Darwin

public var errno: Int32 {
  get { fatalError() }
  set {}
}
public var S_IFMT: mode_t { fatalError() }
public var S_IFREG: mode_t { fatalError() }
public var S_IFDIR: mode_t { fatalError() }
public var SIG_IGN: sig_t { fatalError() }
public var MAP_FAILED: UnsafeMutableRawPointer! { fatalError() }
public var TIOCGWINSZ: UInt { fatalError() }

public func log2(_ number: Float) -> Float { fatalError() }
public func open(_ path: UnsafePointer<CChar>, _ flags: Int32) -> Int32 { fatalError() }
public func open(_ path: UnsafePointer<CChar>, _ flags: Int32, _ mode: mode_t) -> Int32 { fatalError() }
public func openat(_ folder: Int32, _ path: UnsafePointer<CChar>, _ flags: Int32) -> Int32 { fatalError() }
public func openat(_ folder: Int32, _ path: UnsafePointer<CChar>, _ flags: Int32, _ mode: mode_t) -> Int32 {
  fatalError()
}
public func fcntl(_ file: Int32, _ command: Int32, _ argument: Int32) -> Int32 { fatalError() }
public func ioctl(_ file: Int32, _ request: UInt, _ argument: UnsafeMutableRawPointer) -> Int32 {
  fatalError()
}

public struct Data: RandomAccessCollection, Hashable, Codable, Sendable {
  public init() {}
  public init(_ bytes: some Sequence<UInt8>) {}
  public init(contentsOf url: URL) throws {}
  public init?(base64Encoded text: String) {}
  public var startIndex: Int { fatalError() }
  public var endIndex: Int { fatalError() }
  public subscript(index: Int) -> UInt8 { fatalError() }
  public func base64EncodedString() -> String { fatalError() }
  public func base64EncodedData() -> Data { fatalError() }
  public func withUnsafeBytes<Result>(_ body: (UnsafeRawBufferPointer) throws -> Result) rethrows -> Result {
    fatalError()
  }
}

extension String {
  public struct Encoding: Sendable {
    public static var utf8: Encoding { fatalError() }
  }

  public init?(data: Data, encoding: Encoding) { fatalError() }
}

public struct Date: Hashable, Sendable {
  public struct ISO8601FormatStyle {
    public static var iso8601: ISO8601FormatStyle { fatalError() }
  }

  public static var timeIntervalBetween1970AndReferenceDate: Double { fatalError() }
  public init() {}
  public init(timeIntervalSince1970: Double) {}
  public init(timeIntervalSinceReferenceDate: Double) {}
  public init(_ text: some StringProtocol, strategy: ISO8601FormatStyle) throws {}
  public var timeIntervalSince1970: Double { fatalError() }
  public var timeIntervalSinceReferenceDate: Double { fatalError() }
  public func formatted(_ style: ISO8601FormatStyle) -> String { fatalError() }
}

public struct URL: Sendable {
  public init(fileURLWithPath: String) {}
  public var path: String { fatalError() }
  public var lastPathComponent: String { fatalError() }
  public func deletingLastPathComponent() -> URL { fatalError() }
  public func appendingPathComponent(_ name: String) -> URL { fatalError() }
}

public struct UUID: Sendable {
  public init() {}
}

public class FileManager {
  public static var `default`: FileManager { fatalError() }
  public var temporaryDirectory: URL { fatalError() }
  public func contentsOfDirectory(atPath: String) throws -> [String] { fatalError() }
  public func createDirectory(atPath: String, withIntermediateDirectories: Bool) throws {}
  public func destinationOfSymbolicLink(atPath: String) throws -> String { fatalError() }
  public func removeItem(atPath: String) throws {}
}

public class ProcessInfo {
  public static var processInfo: ProcessInfo { fatalError() }
  public var environment: [String: String] { fatalError() }
}

public class JSONEncoder {
  public struct OutputFormatting: OptionSet, Sendable {
    public static let prettyPrinted: Self = []
    public static let sortedKeys: Self = []
    public static let withoutEscapingSlashes: Self = []
    public let rawValue: UInt
    public init(rawValue: UInt) { fatalError() }
  }

  public var outputFormatting: OutputFormatting = []
  public init() {}
  public func encode(_ value: some Encodable) throws -> Data { fatalError() }
}

public class JSONDecoder {
  public init() {}
  public func decode<Value: Decodable>(_ type: Value.Type, from: Data) throws -> Value { fatalError() }
}

public class PropertyListEncoder {
  public enum Format { case binary, xml }

  public var outputFormat: Format = .binary
  public init() {}
  public func encode(_ value: some Encodable) throws -> Data { fatalError() }
}
