import ResidueEssentials
import ResidueModel

extension FormatError {
  /// Whether the error is ENOENT: the file or folder does not exist, as opposed to being unreadable.
  package var isFileNotFound: Bool { description == Self.system(errorNumber: ENOENT).description }
}
