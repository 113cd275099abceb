/// A mutex with a condition variable.
package final class Lock: @unchecked Sendable {
  private let mutex: UnsafeMutablePointer<pthread_mutex_t> = .allocate(capacity: 1)
  private let condition: UnsafeMutablePointer<pthread_cond_t> = .allocate(capacity: 1)

  package init() {
    pthread_mutex_init(mutex, nil)
    pthread_cond_init(condition, nil)
  }

  deinit {
    pthread_cond_destroy(condition)
    pthread_mutex_destroy(mutex)
    condition.deallocate()
    mutex.deallocate()
  }

  package func withLock<Result>(_ body: () throws -> Result) rethrows -> Result {
    pthread_mutex_lock(mutex)
    defer { pthread_mutex_unlock(mutex) }
    return try body()
  }

  /// Releases the lock until another thread calls ``signal()`` or the time has passed. Call this inside
  /// ``withLock(_:)``, and recheck the condition afterwards, since wakeups can be spurious.
  package func wait(milliseconds: Int) {
    var now = timeval()
    gettimeofday(&now, nil)
    let (seconds, nanoseconds) = (Int(now.tv_usec) * 1000 + milliseconds * 1_000_000).quotientAndRemainder(
      dividingBy: 1_000_000_000)
    var deadline = timespec(tv_sec: now.tv_sec + seconds, tv_nsec: nanoseconds)
    pthread_cond_timedwait(condition, mutex, &deadline)
  }

  package func signal() { pthread_cond_signal(condition) }
}
