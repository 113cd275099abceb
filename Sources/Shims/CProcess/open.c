#define _GNU_SOURCE
#include "process.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

int residue_open_untouched(int folder, const char *path, int flags) {
#ifdef __APPLE__
  setiopolicy_np(IOPOL_TYPE_VFS_ATIME_UPDATES, IOPOL_SCOPE_THREAD, IOPOL_ATIME_UPDATES_OFF);
#else
  // Only a file's owner or root may use O_NOATIME, so retry without it on EPERM.
  int descriptor = openat(folder, path, flags | O_NOATIME);
  if (descriptor >= 0 || errno != EPERM) return descriptor;
#endif
  return openat(folder, path, flags);
}

int residue_private_pipe(int ends[2]) {
#ifdef __APPLE__
  // macOS has no pipe2. It is not needed, because spawning there closes every descriptor that is not passed
  // on.
  return pipe(ends);
#else
  return pipe2(ends, O_CLOEXEC);
#endif
}
