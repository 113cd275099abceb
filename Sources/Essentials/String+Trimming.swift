extension StringProtocol {
  /// Returns the string without the leading and trailing scalars for which `isTrimmed` is true.
  package func trimming(where isTrimmed: (Unicode.Scalar) -> Bool) -> String {
    var scalars = Substring(self).unicodeScalars.drop(while: isTrimmed)
    while let last = scalars.last, isTrimmed(last) { scalars.removeLast() }
    return String(scalars)
  }
}

extension Unicode.Scalar {
  package var isNewline: Bool { Character(self).isNewline }

  /// Whether the scalar is a tab or a space of any width, including the zero-width space.
  package var isBlank: Bool {
    self == "\t" || self == "\u{200B}" || properties.generalCategory == .spaceSeparator
  }
}
