/// Why nothing was audited, in one line that says what to do. It never holds a secret.
public struct UsageError: Error, CustomStringConvertible, Equatable {
  public let description: String

  package init(_ description: String) { self.description = description }
}
