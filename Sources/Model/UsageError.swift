/// An error that kept a scan from running, such as a missing path or an invalid configuration. Its
/// description is one line that says what to do, and never contains a secret.
public struct UsageError: Error, CustomStringConvertible, Equatable {
  public let description: String

  package init(_ description: String) { self.description = description }
}
