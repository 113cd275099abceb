/// A cache for results that a carver derives from nearby files, so that it need not derive them again for the
/// next file.
package final class FolderCache {
  private var values: [String: Any] = [:]

  package init() {}

  /// Returns the value cached under `key`, or calls `make` and caches the result.
  package func value<Cached>(_ key: String, make: () -> Cached) -> Cached {
    if let cached = values[key] as? Cached { return cached }
    let cached = make()
    values[key] = cached
    return cached
  }
}
