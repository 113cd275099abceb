import ResidueEvidence
import ResidueModel
import Testing

extension Scratch {
  /// Writes files below `folder` and returns its path.
  func write(tree files: [String: Bytes], in folder: String = "source") throws -> String {
    for (name, content) in files { try write("\(folder)/\(name)", content) }
    return self[folder]
  }
}

extension Evidence {
  static func open(_ path: String) throws -> Evidence {
    try open(path) {
      Issue.record("asked for a password")
      return nil
    }
  }

  /// Something about every file, under `app:path`, or `:path` outside any container.
  func eachFile<Result>(_ inspect: (EvidenceReader, Int, Int) throws -> Result) rethrows -> [String: Result] {
    let reader = makeReader()
    var results: [String: Result] = [:]
    for (number, folder) in folders.enumerated() {
      for (index, file) in folder.files.enumerated() {
        let path = folder.path.isEmpty ? file.name : "\(folder.path)/\(file.name)"
        results["\(folder.container.map { containers[$0].id } ?? ""):\(path)"] = try inspect(
          reader, number, index)
      }
    }
    return results
  }

  /// The content of every file, or the reason that it has none.
  var contents: [String: Bytes] {
    eachFile { reader, folder, file in
      do { return try reader.open(folder: folder, file: file).source.readAll() } catch {
        return Bytes(utf8: "\(error)")
      }
    }
  }

  var gapPlaces: [String] { gaps.map { "\($0.container.map { containers[$0].id } ?? ""):\($0.path)" } }
}

func expectRefusal(
  saying words: String, sourceLocation: SourceLocation = #_sourceLocation, _ body: () throws -> Any
) {
  do {
    _ = try body()
    Issue.record("was not refused", sourceLocation: sourceLocation)
  } catch {
    #expect(
      (error as? EvidenceError)?.description.contains(words) == true, "\(error)",
      sourceLocation: sourceLocation)
  }
}

extension FixedWidthInteger {
  var highByteFirst: Bytes { withUnsafeBytes(of: bigEndian) { Bytes($0) } }
  var lowByteFirst: Bytes { withUnsafeBytes(of: littleEndian) { Bytes($0) } }
}
