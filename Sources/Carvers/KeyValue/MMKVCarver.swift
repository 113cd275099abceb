import ResidueFormats
import ResidueModel

/// Reads a key-value store of Tencent's MMKV, together with the `.crc` file that holds its metadata.
struct MMKVCarver: Carver {
  let descriptor: CarverDescriptor = .keyValue(
    claims: [
      .path("mmkv/*"), .path("mmkv/specialCharacter/*"), .content(MMKV.isPlainStore),
      // An encrypted store has no signature. It is recognised by its `.crc` file, a size in whole pages, and
      // a plausible length in its first four bytes.
      Claim.content { head, size in
        size % 4096 == 0
          && (try? head.littleEndian(UInt32.self, at: 0, for: "size")).map { $0 < size } == true
      }.accompanied(by: ".crc"),
    ],
    companions: [.suffix(".crc")])

  func carve(_ file: Artifact, into sink: RecordSink) throws {
    let bytes = try file.bytes()
    let metadata = try file.neighbour(file.name + ".crc")
    guard !bytes.isAllZero else { return }
    let log = MMKV.read(bytes, metadata: metadata)
    // Unrelated files can be in the `mmkv` folder too. A real store has a `.crc` file or fills whole pages.
    let isStore = metadata != nil || (bytes.count % 4096 == 0 && !file.name.hasSuffix(".crc"))
    guard isStore else { return try sink.emit(uncounted: Field("", bytes: bytes)) }
    sink.detail = "MMKV"
    try sink.emitLog(log, format: "mmkv")
  }
}
