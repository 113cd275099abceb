import ResidueKit

extension Scratch {
  /// A container of the app `com.example.bank` with these files.
  convenience init(container files: [String: Bytes]) throws {
    try self.init()
    let metadata = try binaryPlist([
      "MCMMetadataIdentifier": "com.example.bank", "MCMMetadataContentClass": 2,
    ])
    try write(".com.apple.mobile_container_manager.metadata.plist", metadata)
    for (path, bytes) in files { try write(path, bytes) }
  }
}

/// Scans a container with these files.
func scan(_ files: [String: Bytes], _ adjust: (inout Scan) throws -> Void = { _ in }) throws -> Report {
  let container = try Scratch(container: files)
  var scan = Scan(path: container.path)
  try adjust(&scan)
  return try withExtendedLifetime(container) { try scan.run() }
}

extension Configuration {
  init(json: String) throws {
    let scratch = try Scratch()
    defer { withExtendedLifetime(scratch) {} }
    try self.init(contentsOfFile: scratch.write("residue.json", text: json))
  }
}
