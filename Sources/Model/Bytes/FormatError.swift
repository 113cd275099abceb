/// An error in parsing a file, such as "truncated header at byte 12".
///
/// The public factory methods take only a `StaticString`, so an error cannot leak a file's contents into a
/// log or report.
public struct FormatError: Error, CustomStringConvertible {
  /// The error's details. The message is built on demand, because every failed guess at a format throws an
  /// error that nobody reads.
  private enum Cause {
    case truncated(StaticString, offset: Int)
    case invalid(StaticString, offset: Int)
    case worded(String)
  }

  private let cause: Cause
  /// Whether a limit or a missing program caused the error, rather than damage. The scan reports such an
  /// error as a gap even when it was only trying a format that the data might not have.
  package private(set) var isLimit: Bool = false

  public var description: String {
    switch cause {
    case .truncated(let part, let offset): "truncated \(part) at byte \(offset)"
    case .invalid(let part, let offset): "invalid \(part) at byte \(offset)"
    case .worded(let text): text
    }
  }

  /// Returns an error for a file that ends before the end of `part`.
  public static func truncated(_ part: StaticString, offset: Int) -> FormatError {
    FormatError(cause: .truncated(part, offset: offset))
  }

  /// Returns an error for a `part` whose value the format does not allow.
  public static func invalid(_ part: StaticString, offset: Int) -> FormatError {
    FormatError(cause: .invalid(part, offset: offset))
  }

  /// Returns an error for a file that exceeds a limit. `what` names the limit, such as "nesting depth".
  public static func limit(_ what: StaticString) -> FormatError {
    FormatError(cause: .worded("past the limit on \(what)"), isLimit: true)
  }

  /// Returns an error with any other reason, optionally followed by a number:
  /// `.because("truncated at page", 7)`.
  public static func because(_ reason: StaticString, _ number: Int? = nil) -> FormatError {
    FormatError(cause: .worded(reason.description + (number.map { " \($0)" } ?? "")))
  }

  /// Returns an error for a file that cannot be read because a helper program is not installed.
  package static func missingProgram(_ advice: StaticString) -> FormatError {
    FormatError(cause: .worded(advice.description), isLimit: true)
  }

  /// Returns an error with a message from the operating system. The message must not quote a file's contents.
  package static func system(_ message: String) -> FormatError { FormatError(cause: .worded(message)) }

  /// Returns a description of any error that is safe to print in a report.
  package static func reason(for error: any Error) -> String { sanitizing(error).description }

  /// Converts any error to a `FormatError`. For other types of error only the type's name is kept, because
  /// their messages might quote evidence.
  package static func sanitizing(_ error: any Error) -> FormatError {
    error as? FormatError ?? .system("the carver threw \(type(of: error))")
  }
}
