import ResidueModel

/// A slice of a document that is read incrementally, because it is too large for memory or is damaged.
///
/// For example, items 500 to 999 of the list in `{"events": […]}` are a part with the path `[.key("events")]`
/// and the `firstIndex` 500.
package struct DocumentPart {
  package enum Step {
    case key(Bytes)
    case index(Int)
  }

  /// The key path from the document's root to the list or map that ``value`` is a slice of.
  package let path: [Step]
  package let value: Value
  /// If ``value`` is a slice of a list, the index of its first item in the whole list.
  package var firstIndex: Int = 0
  /// The text that ``value`` was parsed from. It may be empty.
  package var text: Bytes = .init()
}
