// Import this module in place of Foundation. On Linux, Foundation proper brings 40 MB of locale data and
// code that nothing here needs.
#if canImport(Darwin)
  @_exported import Foundation
#else
  @_exported import FoundationEssentials
  @_exported import Glibc
#endif
