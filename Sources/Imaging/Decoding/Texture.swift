import ResidueModel

/// The header and payload of a `.ktx` file, in either of its container formats: KTX 1.1 or Apple's AAPL.
package struct Texture {
  static let ktxMagic: Bytes = .init(joining: [Bytes([0xAB]), "KTX 11", Bytes([0xBB]), "\r\n\u{1A}\n"])
  static let appleMagic: Bytes = "AAPL\r\n\u{1A}\n"

  /// OpenGL's number for the pixel format.
  private(set) var format: UInt32 = 0
  private(set) var width: UInt32 = 0
  private(set) var height: UInt32 = 0
  private(set) var isTiled: Bool = false
  private(set) var isCompressed: Bool = false
  /// Whether the file ends before its payload does.
  private(set) var isCutOff: Bool = false
  private(set) var payload: Bytes = .init()

  /// Returns whether `head` looks like the start of an iOS snapshot. A game's KTX textures usually do not,
  /// because they have mipmaps or another pixel format.
  package static func resemblesSnapshot(_ head: Bytes) -> Bool {
    if head.hasPrefix(appleMagic) { return true }
    guard head.hasPrefix(ktxMagic),
      let format = try? head.littleEndian(UInt32.self, at: 28, for: "KTX header"),
      let levels = try? head.littleEndian(UInt32.self, at: 56, for: "KTX header")
    else { return false }
    return levels <= 1 && (format == 0x93B0 || head.find("Compression_APPLE") != nil)
  }

  init(_ file: Bytes) throws(FormatError) {
    if file.hasPrefix(Self.ktxMagic) {
      try readKTX(file)
    } else if file.hasPrefix(Self.appleMagic) {
      try readChunks(file)
    } else {
      throw .because("not a picture in a known format")
    }
  }

  private mutating func readKTX(_ file: Bytes) throws(FormatError) {
    try readFormatAndSize(file.slice(from: 28))
    var reader = try ByteReader(file, at: 60, for: "KTX header")
    let pairsSize = try reader.littleEndian(UInt32.self, for: "KTX header")
    isCompressed = try reader.take(pairsSize, for: "KTX keys").find("Compression_APPLE") != nil
    if isCompressed {
      _ = try reader.take(4, for: "KTX image")
      try reader.expect("LZFS", for: "KTX image")
    }
    try readPayload(reader.rest)
  }

  private mutating func readChunks(_ file: Bytes) throws(FormatError) {
    var reader = try ByteReader(file, at: Self.appleMagic.count, for: "AAPL signature")
    while true {
      let size = try reader.littleEndian(UInt32.self, for: "AAPL chunk")
      let tag = try reader.take(4, for: "AAPL chunk")
      switch tag {
      case "LZFS", "astc", "ASTC":
        isCompressed = tag == "LZFS"
        return try readPayload(reader.rest.slice(upTo: Int(size)))
      case "HEAD":
        let header = try reader.take(size, for: "AAPL header")
        try readFormatAndSize(header.slice(from: 16))
        isTiled = (try? header.littleEndian(UInt32.self, at: 48, for: "AAPL header")) == 1
      case "END ": throw .because("the texture has no pixel data in a known format")
      default: _ = try reader.take(size, for: "AAPL chunk")
      }
    }
  }

  /// Reads the pixel format, width and height, which have the same layout in KTX and AAPL headers.
  private mutating func readFormatAndSize(_ fields: Bytes) throws(FormatError) {
    format = try fields.littleEndian(UInt32.self, at: 0, for: "texture header")
    width = try fields.littleEndian(UInt32.self, at: 8, for: "texture header")
    height = try fields.littleEndian(UInt32.self, at: 12, for: "texture header")
  }

  private mutating func readPayload(_ sized: Bytes) throws(FormatError) {
    let size = Int(try sized.littleEndian(UInt32.self, at: 0, for: "texture data"))
    payload = sized.slice(from: 4).slice(upTo: size)
    isCutOff = payload.count < size
  }
}
