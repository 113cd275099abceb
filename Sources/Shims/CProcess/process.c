#define _GNU_SOURCE
#include "process.h"

#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>
#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif
#ifdef __linux__
#include <malloc.h>
#include <sched.h>
#include <sys/prctl.h>
#endif

#ifdef __linux__
pid_t residue_fork(void) {
  fflush(NULL);
  return fork();
}
#endif

void residue_become_worker(void) {
  // Disable core files and restore default signal handling, since a core file or backtrace could contain
  // evidence.
  struct rlimit none = {0, 0};
  setrlimit(RLIMIT_CORE, &none);
  int signals[] = {SIGILL, SIGTRAP, SIGABRT, SIGFPE, SIGBUS, SIGSEGV, SIGINT, SIGTERM, SIGHUP};
  for (size_t i = 0; i < sizeof signals / sizeof *signals; i++) signal(signals[i], SIG_DFL);
  signal(SIGPIPE, SIG_IGN);
  int null = open("/dev/null", O_RDWR);
  for (int stream = 0; null >= 0 && stream < 3; stream++) dup2(null, stream);
  if (null > 2) close(null);
#ifdef __linux__
  prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
#ifdef __GLIBC__
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 48 << 20);
#endif
}

bool residue_own_executable(char *path, uint32_t capacity) {
#ifdef __APPLE__
  return _NSGetExecutablePath(path, &capacity) == 0;
#else
  return snprintf(path, capacity, "/proc/self/exe") < (int)capacity;
#endif
}

int residue_shared_memory(size_t size) {
#ifdef __APPLE__
  char name[32];
  snprintf(name, sizeof name, "/residue-%08x%08x", arc4random(), arc4random());
  int memory = shm_open(name, O_RDWR | O_CREAT | O_EXCL, 0600);
  if (memory >= 0) shm_unlink(name);
#else
  int memory = memfd_create("residue", MFD_CLOEXEC);
#endif
  if (memory < 0 || ftruncate(memory, (off_t)size) == 0) return memory;
  close(memory);
  return -1;
}

int64_t residue_load(const int64_t *slot) { return __atomic_load_n(slot, __ATOMIC_ACQUIRE); }

void residue_store(int64_t *slot, int64_t value) { __atomic_store_n(slot, value, __ATOMIC_RELEASE); }

int64_t residue_uptime(void) {
  struct timespec now;
#ifdef __APPLE__
  clock_gettime(CLOCK_UPTIME_RAW, &now);
#else
  clock_gettime(CLOCK_MONOTONIC, &now);
#endif
  return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

bool residue_start_thread(size_t stack_size, void *argument, void *(*body)(void *)) {
  pthread_attr_t attributes;
  pthread_t thread;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, stack_size);
  pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
  int failure = pthread_create(&thread, &attributes, body, argument);
  pthread_attr_destroy(&attributes);
  return failure == 0;
}

int residue_processor_count(void) {
#ifdef __linux__
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
#endif
  long online = sysconf(_SC_NPROCESSORS_ONLN);
  return online > 0 ? (int)online : 1;
}
