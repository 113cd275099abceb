import ResidueFormats

extension Scan {
  /// Returns whether the evidence contains one of residue's own JSON reports, as a folder or zip of CI
  /// artifacts does.
  package func containsStoredReport() throws -> Bool {
    let evidence = try openEvidence()
    let reader = evidence.makeReader()
    return evidence.folders.enumerated().contains { number, folder in
      folder.files.indices.contains { file in
        guard var bytes = try? reader.open(folder: number, file: file).source.readAll() else { return false }
        if bytes.hasPrefix(Inflater.gzipMagic) { bytes = Inflater.expand(bytes, .gzip).bytes }
        return ([#""schemaVersion""#, #""findings""#, #""residue""#] as [Bytes]).allSatisfy {
          bytes.find($0) != nil
        }
      }
    }
  }
}
