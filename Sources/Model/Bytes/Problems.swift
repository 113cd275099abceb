/// Why parts of one file went unread. A few different reasons tell enough.
package struct Problems {
  private static let most: Int = 3

  package private(set) var errors: [FormatError] = []

  package init() {}

  package var reasons: [String] { errors.map(\.description) }

  package mutating func add(_ error: FormatError) {
    guard errors.count < Self.most, !errors.contains(where: { $0.description == error.description }) else {
      return
    }
    errors.append(error)
  }
}
