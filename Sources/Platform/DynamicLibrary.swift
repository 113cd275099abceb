import ResidueEssentials

/// A C library that is loaded at run time and never unloaded. The `COptional` module declares its functions.
package struct DynamicLibrary {
  package let handle: UnsafeMutableRawPointer

  /// Loads the first of `names` that can be loaded. Fails if none can.
  package init?(firstOf names: [String]) {
    guard let handle = names.lazy.compactMap({ dlopen($0, RTLD_NOW | RTLD_LOCAL) }).first else { return nil }
    self.handle = handle
  }

  /// Loads a library, and returns a table of its functions as filled in by `bind`, which returns nil on
  /// success. Returns nil if the library is not installed, or is too old to have all of the functions.
  package static func functions<Table>(
    of name: String, versions: [Int], into empty: Table,
    _ bind: (UnsafeMutableRawPointer?, UnsafeMutablePointer<Table>?) -> UnsafePointer<CChar>?
  ) -> Table? {
    var table = empty
    let library = DynamicLibrary(firstOf: fileNames(of: name, versions: versions))
    return library.flatMap { bind($0.handle, &table) == nil ? table : nil }
  }

  /// Returns the file names to try for a library. For `heif` and version 1, that is `libheif.so.1` on Linux.
  package static func fileNames(of name: String, versions: [Int]) -> [String] {
    #if os(macOS)
      // dlopen does not search the folders of Homebrew and MacPorts, so use full paths.
      let prefixes = ["/opt/homebrew", "/usr/local", "/opt/local"]
      return versions.flatMap { version in prefixes.map { "\($0)/lib/lib\(name).\(version).dylib" } }
    #else
      return versions.map { "lib\(name).so.\($0)" }
    #endif
  }
}
