// The library's error numbers that we tell apart.

enum LockdownStatus: Int32 {
  case invalidConfiguration = -2
  case passwordProtected = -17
  case userDeniedPairing = -18
  case pairingDialogPending = -19
  case invalidHostID = -21
  case invalidService = -27
  case invalidPairRecord = -31
  case serviceProhibited = -34
  case escrowLocked = -35
  case protectedByProfile = -38
}

enum FileStatus: Int32 {
  case success = 0
  case invalidHeader = 2
  case notFound = 8
  case permissionDenied = 10
  case notConnected = 11
  case timedOut = 12
  case endOfData = 14
  case muxError = 30
  case notEnoughData = 32
  case tlsError = 34
}

enum ServiceStatus: Int32 {
  case success = 0
  case timedOut = -7
}
