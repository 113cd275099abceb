import ResidueFormats
import ResidueModel

/// Reads an MMKV store with its `.crc` file.
struct MMKVCarver: Carver {
  let descriptor: CarverDescriptor = .keyValue(
    claims: [
      .path("mmkv/*"), .path("mmkv/specialCharacter/*"), .content(MMKV.isPlainStore),
      // An encrypted store has nothing else to be known by.
      Claim.content { head, size in
        size % 4096 == 0
          && (try? head.littleEndian(UInt32.self, at: 0, for: "size")).map { $0 < size } == true
      }.accompanied(by: ".crc"),
    ],
    companions: [.suffix(".crc")])

  func carve(_ file: Artifact, into sink: RecordSink) throws {
    let (bytes, metadata) = (try file.bytes(), try file.neighbour(file.name + ".crc"))
    guard !bytes.isAllZero else { return }
    let log = MMKV.read(bytes, metadata: metadata)
    // Other files share the folder. MMKV's own come in whole pages.
    let isStore = metadata != nil || (bytes.count % 4096 == 0 && !file.name.hasSuffix(".crc"))
    guard isStore else {
      return try sink.emit(
        Record(fields: [Field("", bytes: bytes)], trail: [], isCounted: false))
    }
    sink.detail = "MMKV"
    try sink.emit(log, format: "mmkv")
  }
}
