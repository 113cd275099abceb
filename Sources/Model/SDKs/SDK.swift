/// A third-party library that stores an app's data on disk, such as an analytics SDK or a crash reporter.
///
/// A finding in an SDK's files names the SDK and gets its advice. For example, a path that contains
/// `com.crashlytics` belongs to Crashlytics.
package struct SDK: Sendable {
  /// The format of the queue in which an SDK stores events until it sends them. The same event may be in a
  /// different file of the queue in each run.
  package struct Queue: Sendable {
    /// The key paths, within an event, of the values that make up its name. Segment's `type` and `event` give
    /// a name such as `track Order Viewed`.
    package let eventKeys: [[Bytes]]
    /// Whether the queue's strings are hex-encoded.
    package let isHex: Bool

    package init(_ eventKeys: String..., isHex: Bool = false) {
      self.eventKeys = eventKeys.map { Bytes(utf8: $0).parts(separatedBy: ".") }
      self.isHex = isHex
    }
  }

  package let name: String
  /// Substrings that appear only in the paths of this SDK's files.
  let paths: [Bytes]
  /// The SDK's domains, each with a leading dot so that a suffix test also matches subdomains.
  let hosts: [Bytes]
  /// The prefixes of the keys that the SDK writes to the app's own stores, such as its preferences.
  let keys: [Bytes]
  package let queue: Queue?
  /// The change that the developer should make, in terms of the SDK's API.
  package let remedy: String

  init(
    _ name: String, paths: [Bytes] = [], hosts: [String] = [], keys: [Bytes] = [], queue: Queue? = nil,
    remedy: String
  ) {
    self.name = name
    self.paths = paths
    self.hosts = hosts.map { Bytes(utf8: "." + $0) }
    self.keys = keys
    self.queue = queue
    self.remedy = remedy
  }

  package static let all: [SDK] = analytics + diagnostics + services + caches

  /// The `paths` of all SDKs, indexed by their first two bytes, each with its SDK's position in `all`. Every
  /// scanned file is looked up, so trying each SDK in turn would be too slow.
  private static let byStart: [[(Bytes, Int)]] = all.indices.reduce(
    into: Array(repeating: [], count: 1 << 11)
  ) {
    for part in all[$1].paths { $0[slot(of: part, at: 0)].append((part, $1)) }
  }

  /// Returns the SDK that owns the file at `path`, or nil if none does. `queue` is nil for preferences and
  /// bundle files, which are never event queues.
  package static func owning(_ path: String) -> (sdk: SDK, queue: Queue?)? {
    Bytes.borrowing(path) { bytes in
      var first = all.count
      for start in bytes.indices.dropLast() {
        for (part, sdk) in byStart[slot(of: bytes, at: start)] where bytes.has(part, at: start) {
          first = min(first, sdk)
        }
      }
      guard first < all.count else { return nil }
      let isQueued = !bytes.hasPrefix("Library/Preferences/") && !isBundlePath(path)
      return (all[first], isQueued ? all[first].queue : nil)
    }
  }

  /// Returns a glob for the SDK's files that share the identifying part of `path`, such as
  /// `*com.crashlytics*`. Returns nil if no SDK owns `path`.
  package static func pattern(forFilesLike path: String) -> String? {
    let bytes = Bytes(utf8: path)
    return owning(path)?.sdk.paths.first { bytes.find($0) != nil }.map { "*\($0.string)*" }
  }

  private static func slot(of text: Bytes, at start: Int) -> Int {
    Int(text[start] & 63) << 5 | Int(text[start + 1] & 31)
  }

  /// Returns the SDK that wrote a record in one of the app's own stores, judging by the record's host or
  /// first key.
  package static func writing(at location: Location) -> SDK? {
    let host = Bytes(utf8: "." + (location.host?.lowercased() ?? ""))
    let key = Bytes(utf8: location.steps.first { $0.kind == .key }?.text ?? "")
    return all.first { $0.hosts.contains(where: host.hasSuffix) || $0.keys.contains(where: key.hasPrefix) }
  }
}

extension Finding {
  /// The name of the SDK whose event queue contains the finding, if any.
  package var queue: String? {
    occurrences.first.flatMap { SDK.owning($0.path) }.flatMap { $0.queue == nil ? nil : $0.sdk.name }
  }
}
