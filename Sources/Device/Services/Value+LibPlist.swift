import CMobileDevice
import ResidueEssentials
import ResidueFormats
import ResidueModel

extension Value {
  /// Frees `node`. Going through bytes needs only the calls that every version of libplist shares.
  init?(taking node: plist_t?) {
    guard let node else { return nil }
    var encoded: UnsafeMutablePointer<CChar>?
    var count: UInt32 = 0
    plist_to_bin(node, &encoded, &count)
    plist_free(node)
    defer { free(encoded) }
    self.init(parsing: encoded, count: count)
  }

  init?(parsing encoded: UnsafePointer<CChar>?, count: UInt32) {
    let bytes = Bytes(UnsafeRawBufferPointer(start: encoded, count: encoded == nil ? 0 : Int(count)))
    guard let value = try? PropertyList.parse(bytes) else { return nil }
    self = value
  }
}
