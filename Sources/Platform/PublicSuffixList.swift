internal import COptional

/// Determines which hosts share an owner, using the Public Suffix List built into libpsl.
package enum PublicSuffixList {
  private static let library: PublicSuffixFunctions? = DynamicLibrary.functions(
    of: "psl", versions: [5], into: .init(), bind_PublicSuffixFunctions)

  package static var isInstalled: Bool { library?.psl_builtin() != nil }

  /// Returns the registrable domain of a host: `shop.co.uk` for `api.shop.co.uk`. Returns nil if the host is
  /// itself a public suffix, or if libpsl is not installed.
  package static func registrableDomain(of host: String) -> String? {
    guard let library, let list = library.psl_builtin() else { return nil }
    // libpsl returns a pointer into its argument, so the result must be copied inside `withCString`.
    return host.lowercased().withCString {
      library.psl_registrable_domain(list, $0).map(String.init(cString:))
    }
  }
}
