/// The first two numbers of a version, which decide how a report names its findings.
///
/// They compare as numbers: `Release("1.10.0")` is later than `Release("1.2.5")`.
package struct Release: Hashable, Comparable, Sendable {
  package static let current: Release = .init(Tool().version) ?? Release(0, 0)

  private let major: Int
  private let minor: Int

  package init(_ major: Int, _ minor: Int) {
    self.major = major
    self.minor = minor
  }

  /// Nil unless the version starts with two numbers.
  package init?(_ version: String) {
    let numbers = version.split(separator: ".").map { Int($0) }
    guard numbers.count >= 2, let major = numbers[0], let minor = numbers[1] else { return nil }
    self.init(major, minor)
  }

  /// As in `1.2`.
  package var name: String { "\(major).\(minor)" }

  package static func < (left: Release, right: Release) -> Bool {
    (left.major, left.minor) < (right.major, right.minor)
  }
}
