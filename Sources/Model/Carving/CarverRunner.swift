/// Picks and runs the carver for a file, wherever it lies: in the evidence, in an archive or in a value.
package struct CarverRunner: Sendable {
  package let dispatch: CarverDispatch
  /// For bytes that have no name.
  package let contentDispatch: CarverDispatch
  package let options: CarvingOptions

  package init(_ carvers: [any Carver], options: CarvingOptions = .init()) {
    dispatch = CarverDispatch(carvers)
    contentDispatch = dispatch.byContentAlone
    self.options = options
  }

  /// `narrowed` may stand in for the whole table, where it has every claim that reaches the file's folder.
  package func carver(
    for path: [Bytes], _ source: any ByteSource, among narrowed: CarverDispatch? = nil,
    companions: [Companion] = []
  ) throws(FormatError) -> CarverDispatch.Entry? {
    let head = try source.read(at: 0, upTo: Claim.headSize)
    guard !head.isEmpty, !head.isAppleDouble else { return nil }
    return (narrowed ?? (path.isEmpty ? contentDispatch : dispatch)).entry(
      for: path, start: head, size: source.size, companions: companions)
  }

  /// Whatever the carver throws becomes the sink's damage. An error of the sink's own receiver is returned.
  @discardableResult
  package func run(
    _ entry: CarverDispatch.Entry, on source: any ByteSource, at path: String,
    among neighbours: any Neighbourhood,
    ledger: ReadingLedger = .init(), into sink: RecordSink
  ) -> (any Error)? {
    sink.run(
      entry.carver,
      on: Artifact(path: path, source: source, neighbours: neighbours, options: options, ledger: ledger))
  }
}

extension Bytes {
  /// The `._name` files that macOS writes beside copies. They hold attributes, whatever their name says.
  fileprivate var isAppleDouble: Bool { hasPrefix("\0\u{5}\u{16}\u{7}") }
}
