/// Returns whether a container-relative path, such as `Bank.app/Info.plist`, appears to be in the app's
/// bundle.
///
/// This is a guess for callers that have only a path, such as readers of a stored report. A scan uses
/// `Evidence.isInBundle`, which examines the folder.
package func isBundlePath(_ path: String) -> Bool {
  Bytes.borrowing(path) { path in path.find("/").map { path.slice(upTo: $0).looksLikeBundleName } == true }
}

extension Bytes {
  /// Whether this is the name of a bundle folder, such as `Bank.app` or `Booking.com.app`, rather than a
  /// bundle id such as `com.example.app`.
  var looksLikeBundleName: Bool {
    guard hasSuffix(".app"), case let labels = parts(separatedBy: ".") else { return false }
    return labels.count < 3 || labels[0].count > 3 || !labels[0].allSatisfy(\.isLower)
  }
}
