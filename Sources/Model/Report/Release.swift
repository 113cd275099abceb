/// A major and minor version of residue. Reports from the same release use the same rule ids and
/// fingerprints.
///
/// Releases compare numerically: `Release("1.10.0")` is later than `Release("1.2.5")`.
package struct Release: Hashable, Comparable, Sendable {
  package static let current: Release = .init(Tool().version) ?? Release(0, 0)

  private let major: Int
  private let minor: Int

  package init(_ major: Int, _ minor: Int) {
    self.major = major
    self.minor = minor
  }

  /// Parses a version such as `1.2.5`. Fails unless the version starts with two numbers.
  package init?(_ version: String) {
    let numbers = version.split(separator: ".").map { Int($0) }
    guard numbers.count >= 2, let major = numbers[0], let minor = numbers[1] else { return nil }
    self.init(major, minor)
  }

  /// The release as text, such as `1.2`.
  package var name: String { "\(major).\(minor)" }

  package static func < (left: Release, right: Release) -> Bool {
    (left.major, left.minor) < (right.major, right.minor)
  }
}
