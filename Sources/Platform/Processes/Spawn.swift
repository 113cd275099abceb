internal import CProcess
import ResidueEssentials

/// Starts a program from `PATH` without a shell. `descriptors` become its own from 0 up, and nil is `/dev/null`.
///
/// - Returns: The child, or the number of the error that kept it from starting.
func spawn(_ command: [String], descriptors: [Int32?]) -> (child: pid_t, failure: Int32) {
  #if canImport(Darwin)
    var actions: posix_spawn_file_actions_t?
    var attributes: posix_spawnattr_t?
    let flags = Int16(POSIX_SPAWN_CLOEXEC_DEFAULT)
  #else
    var (actions, attributes) = (posix_spawn_file_actions_t(), posix_spawnattr_t())
    let flags: Int16 = 0
  #endif
  posix_spawnattr_init(&attributes)
  posix_spawnattr_setflags(&attributes, flags)
  posix_spawn_file_actions_init(&actions)
  for (stream, descriptor) in zip(Int32(0)..., descriptors) {
    if let descriptor {
      posix_spawn_file_actions_adddup2(&actions, descriptor, stream)
    } else {
      posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_RDWR, 0)
    }
  }
  let words = command.map { strdup($0) } + [nil]
  let variables = ProcessInfo.processInfo.environment.map { strdup("\($0)=\($1)") } + [nil]
  defer {
    for text in words + variables { free(text) }
    posix_spawn_file_actions_destroy(&actions)
    posix_spawnattr_destroy(&attributes)
  }
  var child: pid_t = 0
  let failure = posix_spawnp(&child, command[0], &actions, &attributes, words, variables)
  return (child, failure)
}

/// A pipe that no program inherits unless ``spawn(_:descriptors:)`` is told to pass it on. Nil if the system refuses.
func privatePipe() -> (reading: Int32, writing: Int32)? {
  var ends: [Int32] = [-1, -1]
  return residue_private_pipe(&ends) == 0 ? (ends[0], ends[1]) : nil
}
