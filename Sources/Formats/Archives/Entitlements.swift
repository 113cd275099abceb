import ResidueModel

/// Reads the app groups that an app is entitled to.
package enum Entitlements {
  private static let mostBytes: Int = 1 << 20

  /// From an `.xcent` file, or a provisioning profile, whose signed envelope holds a plist as it is.
  package static func appGroups(inProfile bytes: Bytes) -> [String]? {
    var document = bytes
    if !PropertyList.isPropertyList(bytes) {
      guard let start = bytes.find("<plist"), let end = bytes.find("</plist>", from: start) else {
        return nil
      }
      document = bytes.slice(start..<end + 8)
    }
    let plist = PropertyList.salvage(document).value
    return (plist["Entitlements"] ?? plist)["com.apple.security.application-groups"]?.items?.compactMap(
      \.string)
  }

  /// From a Mach-O file's code signature, or from the section that a simulator build has in its place.
  package static func appGroups(inExecutable file: any ByteSource) throws(FormatError) -> [String]? {
    let part: StaticString = "Mach-O header"
    let image = try firstImage(in: file)
    let header = try image.read(at: 0, count: 32, for: part)
    let magic = try header.littleEndian(UInt32.self, at: 0, for: part)
    guard magic | 1 == 0xFEED_FACF else { throw .invalid(part, offset: 0) }
    let length = min(Int(try header.littleEndian(UInt32.self, at: 20, for: part)), mostBytes)
    var commands = ByteReader(try image.read(at: magic & 1 == 1 ? 32 : 28, count: length, for: part))
    while !commands.isAtEnd {
      let kind = try commands.littleEndian(UInt32.self, for: part)
      let body = try commands.take(Int(commands.littleEndian(UInt32.self, for: part)) - 8, for: part)
      if kind == 0x1D {
        let offset = Int(try body.littleEndian(UInt32.self, at: 0, for: part))
        return try signedEntitlements(in: image, at: offset).flatMap(appGroups(inProfile:))
      }
      if kind == 0x19, let section = body.find("__entitlements\0") {
        let size = min(Int(try body.littleEndian(UInt32.self, at: section + 40, for: part)), mostBytes)
        let offset = try body.littleEndian(UInt32.self, at: section + 48, for: part)
        return appGroups(inProfile: try image.read(at: offset, count: size, for: part))
      }
    }
    return nil
  }

  /// Every architecture of a universal file has the same entitlements.
  private static func firstImage(in file: any ByteSource) throws(FormatError) -> any ByteSource {
    let head = try file.read(at: 0, count: 20, for: "Mach-O header")
    guard head.starts(with: [0xCA, 0xFE, 0xBA, 0xBE]) else { return file }
    return SourceWindow(file, offset: Int(try head.bigEndian(UInt32.self, at: 16, for: "offset")), size: .max)
  }

  private static func signedEntitlements(in image: any ByteSource, at start: Int) throws(FormatError)
    -> Bytes?
  {
    let part: StaticString = "code signature"
    var index = try ByteReader(image.read(at: start, upTo: 1024), at: 8, for: part)
    for _ in 0..<(try index.bigEndian(UInt32.self, for: part)) {
      let slot = try index.bigEndian(UInt32.self, for: part)
      let offset = start + Int(try index.bigEndian(UInt32.self, for: part))
      guard slot == 5 else { continue }
      let length = try image.read(at: offset, count: 8, for: part).bigEndian(UInt32.self, at: 4, for: part)
      return try image.read(at: offset + 8, count: min(Int(length) - 8, mostBytes), for: part)
    }
    return nil
  }
}
