import ResidueEssentials

/// A C library that is loaded while the program runs, and stays loaded.
package struct DynamicLibrary {
  private let handle: UnsafeMutableRawPointer

  /// The first of `names` that loads.
  package init?(firstOf names: [String]) {
    guard let handle = names.lazy.compactMap({ dlopen($0, RTLD_NOW | RTLD_LOCAL) }).first else { return nil }
    self.handle = handle
  }

  /// Looks in the libraries that this one needs, too. `Function` must be the right `@convention(c)` type.
  package func function<Function>(_ name: String) -> Function? {
    dlsym(handle, name).map { unsafeBitCast($0, to: Function.self) }
  }
}
