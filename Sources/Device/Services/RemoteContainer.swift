internal import COptional
import ResidueEssentials
import ResidueModel

/// Read-only access to an app's files on a device, through the house_arrest service and AFC (Apple File
/// Conduit).
///
/// Paths are bytes, because a file's name need not be valid UTF-8.
final class RemoteContainer {
  /// A failed request, with the reason that a report will show.
  struct Failure: Error {
    let reason: String
    /// Whether the connection is lost, so that no further request can succeed.
    var isFatal: Bool = false
  }

  struct Entry {
    enum Kind { case file, folder, other }

    let kind: Kind
    let size: Int
    /// The modification time in nanoseconds since 1970, or nil if the device gave none.
    let modified: Int?
  }

  let scope: ContainerScope
  private let library: MobileDevice
  private let houseArrest: OpaquePointer
  private let client: OpaquePointer

  /// Opens the whole container if the device allows it, and otherwise the Documents folder. Both are tried
  /// whatever the app's entitlements suggest, because the device decides.
  static func open(_ app: InstalledApp, on device: Device) throws -> RemoteContainer {
    let lockdown = try Lockdown(device)
    for scope in [ContainerScope.container, .documents] {
      if let container = try RemoteContainer(scope, of: app.id, through: lockdown, device.library) {
        return container
      }
    }
    throw DeviceError(
      "iOS allows copying the container only of a development-signed app, and \(app.id) is not one; make a "
        + "backup with 'residue device backup --out FOLDER --scan --app \(app.id)'")
  }

  /// Requests access with the given scope. Returns nil if the device refuses, and throws if it does not
  /// answer.
  private init?(_ scope: ContainerScope, of app: String, through lockdown: Lockdown, _ library: MobileDevice)
    throws
  {
    let service = try lockdown.connect(
      to: "com.apple.mobile.house_arrest", with: library.house_arrest_client_new)
    var answer: UnsafeMutableRawPointer?
    var status = library.house_arrest_send_command(
      service, scope == .container ? "VendContainer" : "VendDocuments", app)
    if status == 0 { status = library.house_arrest_get_result(service, &answer) }
    let result = library.value(taking: answer)
    var files: OpaquePointer?
    if result?["Status"]?.string == "Complete" {
      _ = library.afc_client_new_from_house_arrest_client(service, &files)
    }
    guard let files else {
      _ = library.house_arrest_client_free(service)
      guard result?["Error"] == nil else { return nil }
      throw DeviceError.notResponding(to: "the request for the container", code: status)
    }
    self.library = library
    self.scope = scope
    houseArrest = service
    client = files
  }

  deinit {
    _ = library.afc_client_free(client)
    _ = library.house_arrest_client_free(houseArrest)
  }

  func names(in folder: Bytes) throws(Failure) -> [Bytes] {
    try strings(for: folder, from: library.afc_read_directory).filter { $0 != "." && $0 != ".." }
  }

  func entry(at path: Bytes) throws(Failure) -> Entry {
    let pairs = try strings(for: path, from: library.afc_get_file_info)
    func field(_ name: Bytes) -> String {
      stride(from: 1, to: pairs.count, by: 2).first { pairs[$0 - 1] == name }.map { pairs[$0].string } ?? ""
    }
    guard let size = Int(field("st_size")), field("st_ifmt").hasPrefix("S_IF") else {
      throw Failure(reason: "the device did not report its type and size")
    }
    let kinds: [String: Entry.Kind] = ["S_IFREG": .file, "S_IFDIR": .folder]
    return Entry(kind: kinds[field("st_ifmt")] ?? .other, size: size, modified: Int(field("st_mtime")))
  }

  /// Passes the file to `receive` in chunks until it ends or `limit` is reached, and returns the number of
  /// bytes read. The last chunk may go past `limit`.
  func read(_ path: Bytes, upTo limit: Int, _ receive: (Bytes) throws -> Void) throws -> Int {
    var file: UInt64 = 0
    try Self.check(library.afc_file_open(client, Self.terminated(path), AFC_FOPEN_RDONLY, &file))
    defer { _ = library.afc_file_close(client, file) }
    var total = 0
    while total < limit {
      let piece = try Bytes(capacity: 1 << 20) { buffer in
        var count: UInt32 = 0
        try Self.check(
          library.afc_file_read(
            client, file, .init(OpaquePointer(buffer.baseAddress)), UInt32(buffer.count), &count))
        return Int(count)
      }
      guard !piece.isEmpty else { break }
      try receive(piece)
      total += piece.count
    }
    return total
  }

  private typealias TextList = UnsafeMutablePointer<UnsafeMutablePointer<CChar>?>

  private func strings(
    for path: Bytes,
    from request: (OpaquePointer?, UnsafePointer<CChar>?, UnsafeMutablePointer<TextList?>?) -> Int32
  ) throws(Failure) -> [Bytes] {
    var list: TextList?
    try Self.check(request(client, Self.terminated(path), &list))
    guard let list else { return [] }
    defer { _ = library.afc_dictionary_free(list) }
    return (0...).lazy.map { list[$0] }.prefix { $0 != nil }.compactMap { text in
      text.map { Bytes(UnsafeRawBufferPointer(start: $0, count: strlen($0))) }
    }
  }

  /// Returns `path` as a C string with a leading slash.
  private static func terminated(_ path: Bytes) -> [CChar] {
    [0x2F] + path.map(CChar.init(truncatingIfNeeded:)) + [0]
  }

  private static func check(_ status: Int32) throws(Failure) {
    switch status {
    case 0: return
    case AFC_E_PERM_DENIED: throw Failure(reason: "the device refused to hand it over")
    case AFC_E_OBJECT_NOT_FOUND: throw Failure(reason: "it was deleted or renamed during the copy")
    case AFC_E_MUX_ERROR, AFC_E_NOT_ENOUGH_DATA, AFC_E_OP_HEADER_INVALID, AFC_E_SERVICE_NOT_CONNECTED,
      AFC_E_OP_TIMEOUT, AFC_E_END_OF_DATA, AFC_E_SSL_ERROR:
      throw Failure(reason: "the connection to the device was lost", isFatal: true)
    default: throw Failure(reason: "the device could not read it (AFC error \(status))")
    }
  }
}
