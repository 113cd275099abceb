internal import CProcess
import ResidueEssentials

/// Starts a program found on `PATH`, without a shell. `descriptors` become the child's descriptors 0, 1, 2
/// and so on, with `/dev/null` in place of nil.
///
/// - Returns: The child's process id, and an error number that is 0 if the child started.
func spawn(_ command: [String], descriptors: [Int32?]) -> (child: pid_t, failure: Int32) {
  #if canImport(Darwin)
    var actions: posix_spawn_file_actions_t?
    var attributes: posix_spawnattr_t?
    let flags = Int16(POSIX_SPAWN_CLOEXEC_DEFAULT)
  #else
    var actions = posix_spawn_file_actions_t()
    var attributes = posix_spawnattr_t()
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

/// Waits for a child process to end, and returns its raw `waitpid` status, or -1 if waiting failed.
@discardableResult
func waitForExit(of child: pid_t) -> Int32 {
  var status: Int32 = -1
  while waitpid(child, &status, 0) < 0, errno == EINTR {}
  return status
}

/// Creates a pipe that child programs inherit only if it is passed to ``spawn(_:descriptors:)``. Returns nil
/// if the pipe cannot be created.
func privatePipe() -> (reading: Int32, writing: Int32)? {
  var ends: [Int32] = [-1, -1]
  return residue_private_pipe(&ends) == 0 ? (ends[0], ends[1]) : nil
}
