#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

#ifdef __linux__
/// Flushes C's streams and calls fork(2), which Swift does not import.
pid_t residue_fork(void);
#endif

/// Calls openat(2) so that reading does not update the file's access time, where the system allows that.
int residue_open_untouched(int folder, const char *path, int flags);

/// Configures the calling process as a worker: it prints nothing, dies on a crash without a backtrace or core
/// file, and keeps large freed buffers for reuse.
void residue_become_worker(void);

/// Writes the path of this program's executable to `path`. Returns false if it does not fit.
bool residue_own_executable(char *path, uint32_t capacity);

/// Returns a descriptor for `size` bytes of zeroed, anonymous shared memory, or -1 on failure.
int residue_shared_memory(size_t size);

/// These two read and write an integer atomically in memory that is shared between processes.
int64_t residue_load(const int64_t *slot);
void residue_store(int64_t *slot, int64_t value);

/// Returns the time in milliseconds on a clock that stops while the machine sleeps.
int64_t residue_uptime(void);

/// Starts a detached thread. Returns false on failure.
bool residue_start_thread(size_t stack_size, void *argument, void *(*body)(void *));

/// Returns the number of processors that this process may run on.
int residue_processor_count(void);

/// Creates a pipe that programs started later do not inherit. Returns 0 on success.
int residue_private_pipe(int ends[2]);
