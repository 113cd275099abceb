// Import this module instead of Foundation. On Linux, the full Foundation adds 40 MB of locale data and code
// that residue does not need.
#if canImport(Darwin)
  @_exported import Foundation
#else
  @_exported import FoundationEssentials
  @_exported import Glibc
#endif
