import ResidueEssentials
import ResidueFormats

/// All that a spawned worker needs to make its parent's plan again. It holds secrets, and goes only by pipe.
struct WorkOrder: Codable {
  private let options: ScanOptions
  private let configuration: Bytes?
  private let password: String?

  init(_ scan: Scan, password: String?) {
    (options, configuration, self.password) = (scan.options, scan.configuration?.source, password)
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
  /// Equal for plans in which every number means the same file and the same carvers run. Two plans from one
  /// order differ if the evidence changed in between, as a running app's container does.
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
    add(plugIns.sorted())
    return digest.finish()
  }
}
