import ResidueEssentials
import ResidueFormats

/// The settings from which a spawned worker rebuilds the main process's plan. They include secrets, so they
/// are sent only through a pipe.
struct WorkOrder: Codable {
  private let options: ScanOptions
  private let configuration: Bytes?
  private let password: String?

  init(_ scan: Scan, password: String?) {
    options = scan.options
    configuration = scan.configuration?.source
    self.password = password
  }

  func plan(carvers: [any Carver]) throws -> WorkPlan {
    var scan = Scan(path: options.path)
    scan.options = options
    scan.configuration = try configuration.map { try Configuration(source: $0, name: "", carvers: carvers) }
    scan.password = { [password] in password }
    scan.carvers = carvers
    return try scan.makePlan()
  }
}

extension WorkPlan {
  /// A hash of the plan's files, their order and its custom carvers. Jobs refer to files by index, so a
  /// worker's plan must have the same hash as the main process's.
  ///
  /// Two plans from one ``WorkOrder`` differ if the evidence changed in between, as a running app's container
  /// can.
  var checksum: Bytes {
    let digest = Digest(.sha256)
    func add(_ names: [String]) { digest.update(Bytes(utf8: names.joined(separator: "\0") + "\0\0")) }
    for folder in evidence.folders {
      add(["\(folder.container ?? -1)", folder.path] + folder.files.map(\.name))
    }
    for unit in units {
      for id in [unit] + attachments(of: unit).map(\.file) {
        digest.update(withUnsafeBytes(of: (id.folder, id.file)) { Bytes($0) })
      }
    }
    add(customCarverIDs.sorted())
    return digest.finish()
  }
}
