import ResidueModel

/// The load commands of a Mach-O executable.
/// Format: https://github.com/apple-oss-distributions/xnu, `EXTERNAL_HEADERS/mach-o/loader.h`
package struct MachO {
  private static let maxBytes: Int = 1 << 20
  private static let part: StaticString = "Mach-O header"

  private let image: any ByteSource
  private var commands: [(kind: UInt32, body: Bytes)] = []

  /// Reads the load commands. In a universal binary, only the first architecture is read.
  package init(_ file: any ByteSource) throws(FormatError) {
    let head = try file.read(at: 0, count: 20, for: Self.part)
    let isUniversal = head.starts(with: [0xCA, 0xFE, 0xBA, 0xBE])
    image = SourceWindow(
      file, offset: isUniversal ? Int(try head.bigEndian(UInt32.self, at: 16, for: Self.part)) : 0, size: .max
    )
    let header = try image.read(at: 0, count: 32, for: Self.part)
    let magic = try header.littleEndian(UInt32.self, at: 0, for: Self.part)
    guard magic | 1 == 0xFEED_FACF else { throw .invalid(Self.part, offset: 0) }
    let length = min(Int(try header.littleEndian(UInt32.self, at: 20, for: Self.part)), Self.maxBytes)
    var reader = ByteReader(try image.read(at: magic & 1 == 1 ? 32 : 28, count: length, for: Self.part))
    while !reader.isAtEnd {
      let kind = try reader.littleEndian(UInt32.self, for: Self.part)
      let size = Int(try reader.littleEndian(UInt32.self, for: Self.part))
      commands.append((kind, try reader.take(size - 8, for: Self.part)))
    }
  }

  /// The executable's `LC_UUID`, by which the unified log identifies the process that wrote an entry.
  package var uuid: Bytes? { commands.first { $0.kind == 0x1B }?.body }

  /// Whether the executable's code and strings are still under the App Store's encryption (FairPlay).
  package var isEncrypted: Bool {
    commands.contains { [0x21, 0x2C].contains($0.kind) && !$0.body.slice(from: 8).slice(upTo: 4).isAllZero }
  }

  /// Returns the entitlements plist from the code signature, or from the `__entitlements` section that a
  /// Simulator build has instead.
  func entitlements() throws(FormatError) -> Bytes? {
    for (kind, body) in commands {
      if kind == 0x1D {
        return try signedEntitlements(at: Int(body.littleEndian(UInt32.self, at: 0, for: Self.part)))
      }
      if kind == 0x19, let section = body.find("__entitlements\0") {
        let size = min(
          Int(try body.littleEndian(UInt32.self, at: section + 40, for: Self.part)), Self.maxBytes)
        let offset = try body.littleEndian(UInt32.self, at: section + 48, for: Self.part)
        return try image.read(at: offset, count: size, for: Self.part)
      }
    }
    return nil
  }

  private func signedEntitlements(at start: Int) throws(FormatError) -> Bytes? {
    let part: StaticString = "code signature"
    var index = try ByteReader(image.read(at: start, upTo: 1024), at: 8, for: part)
    for _ in 0..<(try index.bigEndian(UInt32.self, for: part)) {
      let slot = try index.bigEndian(UInt32.self, for: part)
      let offset = start + Int(try index.bigEndian(UInt32.self, for: part))
      guard slot == 5 else { continue }
      let length = try image.read(at: offset, count: 8, for: part).bigEndian(UInt32.self, at: 4, for: part)
      return try image.read(at: offset + 8, count: min(Int(length) - 8, Self.maxBytes), for: part)
    }
    return nil
  }
}
