extension Scan {
  /// Creates a scan that uses a `residue.json`, including its rules, accepted findings, canary file and
  /// `failOn`.
  ///
  /// - Parameters:
  ///   - path: The path of the evidence.
  ///   - configurationFile: The path of the configuration.
  ///   - carvers: Custom carvers, whose rules the configuration may refer to.
  /// - Throws: ``UsageError`` for the first mistake in the configuration or in its canary file.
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
