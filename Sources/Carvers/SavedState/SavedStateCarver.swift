import ResidueFormats
import ResidueModel

/// Reads the state restoration archives in which an app saves its screens or windows. On macOS and Mac
/// Catalyst the records are encrypted, with keys that are stored beside them in `windows.plist`.
struct SavedStateCarver: Carver {
  let descriptor: CarverDescriptor = .init(
    kind: .savedState, summary: "State restoration archives of iOS, macOS and Mac Catalyst apps",
    claims: [
      .path("*.savedState/**/data.data"), .path("*.savedState/**/userInfo.data"),
      .path("*.savedState/**/windows.plist"), .magic(WindowState.magic).at("data.data"),
    ])

  func carve(_ file: Artifact, into sink: RecordSink) throws {
    let bytes = try file.bytes()
    if bytes.hasPrefix(WindowState.magic) {
      try carveWindows(bytes, keys: file.neighbour("windows.plist"), into: sink)
    } else if file.name == "windows.plist" {
      try carveWindowList(bytes, into: sink)
    } else {
      try sink.emit(document: bytes)
    }
  }

  /// Emits each window in `windows.plist` without its encryption key. The system writes that key, so
  /// reporting it would blame the app for something that it cannot change.
  private func carveWindowList(_ bytes: Bytes, into sink: RecordSink) throws {
    let (list, damage) = PropertyList.salvage(bytes)
    if let damage { sink.record(damage: damage) }
    for window in list.items ?? [list] where window != .null {
      let value = window.members.map { Value.map($0.filter { $0.key != WindowState.keyName }) } ?? window
      try sink.emit(Record(fields: [Field("", value)], encodings: ["plist"]))
    }
  }

  private func carveWindows(_ bytes: Bytes, keys: Bytes?, into sink: RecordSink) throws {
    guard let keys else { throw FormatError.because("windows.plist, which holds the keys, is missing") }
    let state = WindowState(windows: PropertyList.salvage(keys).value)
    var entries: [WindowState.Entry] = []
    try sink.recordingDamage {
      try WindowState.forEachRecord(in: bytes) { window, ciphertext in
        try sink.recordingDamage { entries.append(try state.decrypt(ciphertext, window: window)) }
      }
    }
    // Each save appends a record, and only the last record with a given name in a window is restored. Earlier
    // records are deleted data.
    var restored: [Int: Set<Bytes>] = [:]
    for entry in entries.reversed() {
      let isLatest = restored[entry.window, default: []].insert(entry.name).inserted
      try sink.emit(
        Record(
          identity: [entry.name.string],
          location: [.part("window \(entry.window)"), .key(entry.name.string)],
          fields: [Field("", bytes: entry.archive)], state: isLatest ? .live : .remnant, encodings: ["aes"]))
    }
  }
}
