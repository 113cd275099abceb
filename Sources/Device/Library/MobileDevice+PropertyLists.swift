import ResidueEssentials
import ResidueFormats
import ResidueModel

/// Going through bytes needs only the calls that every version of libplist shares.
extension MobileDevice {
  /// Frees `node`.
  func value(taking node: Handle) -> Value? {
    guard let node else { return nil }
    var encoded: UnsafeMutablePointer<CChar>?
    var count: UInt32 = 0
    plistToBinary(node, &encoded, &count)
    freePlist(node)
    defer { free(encoded) }
    return Value(parsing: encoded, count: count)
  }

  /// The caller frees it.
  func node(for content: some Encodable) throws -> Handle {
    let encoded = Array(try PropertyListEncoder().encode(content))
    var node: Handle = nil
    plistFromBinary(encoded, UInt32(encoded.count), &node)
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
