#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

/// fork(2), which Swift does not import. The child dies quietly and leaves no core file.
pid_t residue_fork_worker(void);

/// Atomic access to memory shared between processes.
int64_t residue_load(const int64_t *slot);
void residue_store(int64_t *slot, int64_t value);

/// Milliseconds on a clock that stops while the machine sleeps.
int64_t residue_uptime(void);

/// Starts a thread that nobody joins.
bool residue_start_thread(size_t stack_size, void *argument, void *(*body)(void *));

/// The processors that this process may run on.
int residue_processor_count(void);

/// Has the allocator keep large buffers for reuse, where it can be told to.
void residue_keep_freed_memory(void);
