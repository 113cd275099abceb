internal import COptional
import ResidueEssentials
import ResidueFormats
import ResidueModel
import ResiduePlatform

extension MobileDevice {
  /// The functions of libimobiledevice. The library is loaded on first use, so that only the device commands
  /// need it installed. `RESIDUE_LIBIMOBILEDEVICE` overrides its file name.
  private static let loaded: Result<MobileDevice, DeviceError> = Result { () throws(DeviceError) in
    let chosen = ProcessInfo.processInfo.environment["RESIDUE_LIBIMOBILEDEVICE"]
    let names = chosen.map { [$0] } ?? DynamicLibrary.fileNames(of: "imobiledevice-1.0", versions: [6])
    guard let library = DynamicLibrary(firstOf: names) else { throw .noLibrary }
    var functions = MobileDevice()
    guard let missing = bind_MobileDevice(library.handle, &functions) else { return functions }
    throw DeviceError(
      "the installed libimobiledevice has no \(String(cString: missing)); install version 1.3 or 1.4")
  }

  static var shared: MobileDevice { get throws(DeviceError) { try loaded.get() } }

  /// Converts a libplist node to a `Value`, and frees the node. The conversion goes through a binary property
  /// list, which needs only functions that every version of libplist has.
  func value(taking node: UnsafeMutableRawPointer?) -> Value? {
    guard let node else { return nil }
    var encoded: UnsafeMutablePointer<CChar>?
    var count: UInt32 = 0
    plist_to_bin(node, &encoded, &count)
    plist_free(node)
    defer { free(encoded) }
    return Value(parsing: encoded, count: count)
  }

  /// Encodes `content` as a libplist node. The caller must free the node.
  func node(for content: some Encodable) throws -> UnsafeMutableRawPointer? {
    let encoded = try PropertyListEncoder().encode(content).map(CChar.init(truncatingIfNeeded:))
    var node: UnsafeMutableRawPointer?
    plist_from_bin(encoded, UInt32(encoded.count), &node)
    return node
  }
}

extension Value {
  init?(parsing encoded: UnsafePointer<CChar>?, count: UInt32) {
    let bytes = Bytes(UnsafeRawBufferPointer(start: encoded, count: encoded == nil ? 0 : Int(count)))
    guard let value = try? PropertyList.parse(bytes) else { return nil }
    self = value
  }
}
