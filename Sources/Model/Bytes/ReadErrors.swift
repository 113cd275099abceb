/// The first few distinct errors that occurred while reading one file. Further errors are dropped to keep the
/// gap's reason short.
package struct ReadErrors {
  private static let maxErrors: Int = 3

  package private(set) var errors: [FormatError] = []

  package init() {}

  package var reasons: [String] { errors.map(\.description) }

  package mutating func add(_ error: FormatError) {
    guard errors.count < Self.maxErrors, !errors.contains(where: { $0.description == error.description })
    else {
      return
    }
    errors.append(error)
  }
}
