import ResidueFormats
import ResidueModel

/// Reads React Native's AsyncStorage.
///
/// Short values are stored in `manifest.json`. A long value is null in the manifest, and is stored in a file
/// whose name is the MD5 of its key.
struct AsyncStorageCarver: Carver {
  private static let manifestName: String = "manifest.json"
  private static let format: String = "async-storage"

  let descriptor: CarverDescriptor = .keyValue(claims: [.path("R*AsyncLocalStorage*/*")])

  func carve(_ file: Artifact, into sink: RecordSink) throws {
    sink.detail = "AsyncStorage"
    if file.name == Self.manifestName {
      try carve(manifest: file.bytes(), into: sink)
    } else {
      try carve(valueFile: file, into: sink)
    }
  }

  private func carve(manifest bytes: Bytes, into sink: RecordSink) throws {
    let manifest = JSONDocument.parse(bytes)
    for member in manifest.value.members ?? [] {
      // A null means that the value has its own file. The entry is counted when that file is read.
      if member.value == .null {
        let fields = [Field("", .map([member]))]
        try sink.emit(Record(fields: fields, encodings: [Self.format], isCounted: false))
      } else {
        try sink.emit(key: member.key, value: member.value, state: .live, format: Self.format)
      }
    }
    guard bytes.isEmpty || (manifest.isComplete && manifest.value.members != nil) else {
      throw FormatError.because("the AsyncStorage manifest is cut off or is not a JSON object")
    }
  }

  /// Returns the entries of the manifest beside `file`, keyed by the name that each entry's value file would
  /// have.
  private static func index(beside file: Artifact) -> (members: [String: Value.Member], isComplete: Bool) {
    let manifest = JSONDocument.parse((try? file.neighbour(manifestName) ?? "{}") ?? "")
    let named = (manifest.value.members ?? []).map { (HashFunction.md5.hash($0.key).hex, $0) }
    return (Dictionary(named) { first, _ in first }, manifest.isComplete)
  }

  /// Emits the file of a long value. It counts as deleted data if the manifest no longer has its key, or now
  /// holds a short value for that key.
  private func carve(valueFile file: Artifact, into sink: RecordSink) throws {
    let folder = file.path.dropLast(file.name.count)
    let (members, isComplete) = file.neighbours.cache.value(folder + Self.manifestName) {
      Self.index(beside: file)
    }
    let name = file.name.lowercased()
    if let member = members[name] {
      let state: DataState = member.value == .null ? .live : .remnant
      return try sink.emit(key: member.key, value: .text(file.bytes()), state: state, format: Self.format)
    }
    // A file counts as orphaned only if the manifest is complete, since a cut-off manifest may have lost its
    // key.
    let isOrphan = isComplete && name.utf8.count == 32 && name.utf8.allSatisfy(\.isHexDigit)
    try sink.emit(
      Record(
        fields: [Field("", .stream(Value.Stream(file.source)))],
        state: isOrphan ? .remnant : .live, encodings: [Self.format], isCounted: false))
  }
}
