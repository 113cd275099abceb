extension Scan {
  /// Creates a scan with all of a `residue.json`: its rules, accepted findings, canary file and threshold.
  ///
  /// - Throws: ``UsageError`` naming the first mistake in it or in its canary file.
  public init(path: String, configurationFile: String, carvers: [any Carver] = []) throws(UsageError) {
    self.init(path: path)
    let configuration = try Configuration(contentsOfFile: configurationFile, carvers: carvers)
    self.configuration = configuration
    self.carvers = carvers
    options.failOn = configuration.failOn ?? options.failOn
    if let file = configuration.canaryFile {
      canaries = try Canary.parse(file: Bytes(contentsOfFile: file, called: "the canary file"))
    }
  }
}
