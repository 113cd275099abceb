import ResidueModel

/// An error that prevents the scan from starting. Its one-line message gives the cause and what to do.
package struct EvidenceError: Error, CustomStringConvertible {
  package let description: String

  package init(_ message: String) { description = message.withVisibleControls }
}
