/// Whether a container-relative path looks as if it lies in the app's bundle: `Bank.app/Info.plist` does.
///
/// This is a guess for places that have only a path, such as a stored report. A scan asks `Evidence.isInBundle`, which
/// looks at the folder.
package func isBundlePath(_ path: String) -> Bool {
  Bytes.borrowing(path) { path in path.find("/").map { path.slice(upTo: $0).looksLikeBundleName } == true }
}

extension Bytes {
  /// True for `Bank.app` and `Booking.com.app`, but not for a bundle id such as `com.example.app`.
  var looksLikeBundleName: Bool {
    guard hasSuffix(".app"), case let labels = parts(separatedBy: ".") else { return false }
    return labels.count < 3 || labels[0].count > 3 || !labels[0].allSatisfy(\.isLower)
  }
}
