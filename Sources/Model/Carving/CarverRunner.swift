/// Selects and runs the carver for a file, whether the file is in the evidence, in an archive or embedded in
/// a value.
package struct CarverRunner: Sendable {
  package let dispatch: CarverDispatch
  /// The claims that test content alone, for data that has no file name.
  package let contentDispatch: CarverDispatch
  package let options: CarvingOptions

  package init(_ carvers: [any Carver], options: CarvingOptions = .init()) {
    dispatch = CarverDispatch(carvers)
    contentDispatch = dispatch.byContentAlone
    self.options = options
  }

  /// Returns the carver for a file, or nil if no carver claims it. For speed, pass the result of
  /// ``CarverDispatch/narrowed(toFolder:)`` for the file's folder as `narrowed`.
  package func carver(
    for path: [Bytes], _ source: any ByteSource, among narrowed: CarverDispatch? = nil,
    companions: [Companion] = []
  ) throws(FormatError) -> CarverDispatch.Entry? {
    let head = try source.read(at: 0, upTo: Claim.headSize)
    guard !head.isEmpty, !head.isAppleDouble else { return nil }
    return (narrowed ?? (path.isEmpty ? contentDispatch : dispatch)).entry(
      for: path, start: head, size: source.size, companions: companions)
  }

  /// Runs a carver on a file. If the carver throws, the error is recorded in `sink` as damage. Returns an
  /// error only if the code that receives the records threw one.
  @discardableResult
  package func run(
    _ entry: CarverDispatch.Entry, on source: any ByteSource, at path: String,
    among neighbours: any NearbyFiles,
    ledger: UnreadContentLedger = .init(), into sink: RecordSink
  ) -> (any Error)? {
    sink.run(
      entry.carver,
      on: Artifact(path: path, source: source, neighbours: neighbours, options: options, ledger: ledger))
  }
}

extension Bytes {
  /// Whether these bytes start an AppleDouble file (`._name`), which macOS writes beside a copied file. It
  /// holds only attributes, although its name has the original's extension.
  fileprivate var isAppleDouble: Bool { hasPrefix("\0\u{5}\u{16}\u{7}") }
}
