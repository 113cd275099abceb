// Swift counts references with atomic instructions, which cost a scan a sixth of its time. A process that has
// never started a thread needs none, and glibc says when that is. libstdc++ does the same for shared_ptr.
//
// scripts/package links this in with --wrap, which sends each call of swift_retain to __wrap_swift_retain.

#include <stdint.h>

#if __has_include(<sys/single_threaded.h>)
#include <sys/single_threaded.h>
#define HAS_ONE_THREAD __libc_single_threaded
#else
#define HAS_ONE_THREAD 0
#endif

void *__real_swift_retain(void *object);
void *__real_swift_retain_n(void *object, uint32_t count);
void __real_swift_release(void *object);
void __real_swift_release_n(void *object, uint32_t count);
void *swift_nonatomic_retain(void *object);
void *swift_nonatomic_retain_n(void *object, uint32_t count);
void swift_nonatomic_release(void *object);
void swift_nonatomic_release_n(void *object, uint32_t count);

void *__wrap_swift_retain(void *object) {
  if (!object) return object;
  return HAS_ONE_THREAD ? swift_nonatomic_retain(object) : __real_swift_retain(object);
}

void *__wrap_swift_retain_n(void *object, uint32_t count) {
  return HAS_ONE_THREAD ? swift_nonatomic_retain_n(object, count) : __real_swift_retain_n(object, count);
}

void __wrap_swift_release(void *object) {
  if (!object) return;
  HAS_ONE_THREAD ? swift_nonatomic_release(object) : __real_swift_release(object);
}

void __wrap_swift_release_n(void *object, uint32_t count) {
  HAS_ONE_THREAD ? swift_nonatomic_release_n(object, count) : __real_swift_release_n(object, count);
}
