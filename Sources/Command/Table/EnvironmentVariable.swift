import ResidueEssentials
import ResidueKit

/// The environment variables that the command reads, and their help.
enum EnvironmentVariable {
  static let canaryPrefix: String = "RESIDUE_CANARY_"
  static let backupPassword: String = "RESIDUE_BACKUP_PASSWORD"
  static let noColor: String = "NO_COLOR"

  static let meanings: [(term: String, text: String)] = [
    (canaryPrefix + "<LABEL>", "A canary, whose label is the rest of the variable's name in lower case."),
    (backupPassword, "An encrypted backup's password. Without it or --password-file, residue asks."),
    ("RESIDUE_SECONDS_PER_FILE", "How many seconds a file may take before it becomes a gap. Default: 200."),
    (noColor, "Any value but an empty one turns colour off."),
  ]

  /// Returns the canaries in the environment. For example, `RESIDUE_CANARY_PIN` has the label `pin`.
  static func canaries() throws -> [Canary] {
    let variables = ProcessInfo.processInfo.environment.filter { $0.key.hasPrefix(canaryPrefix) }
    return try variables.sorted { $0.key < $1.key }.map { name, value in
      do {
        return try Canary(label: name.dropFirst(canaryPrefix.count).lowercased(), value: value)
      } catch {
        throw CommandError("\(name): \(error)")
      }
    }
  }
}
