#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

#ifdef __linux__
/// fork(2), which Swift does not import.
pid_t residue_fork(void);
#endif

/// openat(2), without changing the access time where the system allows that.
int residue_open_untouched(int folder, const char *path, int flags);

/// From here on the process dies quietly, leaves no core file, and keeps large buffers for reuse.
void residue_become_worker(void);

/// Writes a path by which this program can be started again.
bool residue_own_executable(char *path, uint32_t capacity);

/// A descriptor for zeroed memory that has no name, or -1.
int residue_shared_memory(size_t size);

/// Atomic access to memory shared between processes.
int64_t residue_load(const int64_t *slot);
void residue_store(int64_t *slot, int64_t value);

/// Milliseconds on a clock that stops while the machine sleeps.
int64_t residue_uptime(void);

/// Starts a thread that nobody joins.
bool residue_start_thread(size_t stack_size, void *argument, void *(*body)(void *));

/// The processors that this process may run on.
int residue_processor_count(void);

/// A pipe that no program started later inherits.
int residue_private_pipe(int ends[2]);
