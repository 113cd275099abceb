extension StringProtocol {
  /// Without the scalars at either end that `isTrimmed` accepts.
  package func trimming(where isTrimmed: (Unicode.Scalar) -> Bool) -> String {
    var scalars = Substring(self).unicodeScalars.drop(while: isTrimmed)
    while let last = scalars.last, isTrimmed(last) { scalars.removeLast() }
    return String(scalars)
  }
}

extension Unicode.Scalar {
  package var isNewline: Bool { Character(self).isNewline }

  /// A tab or a space of any width, even none.
  package var isBlank: Bool {
    self == "\t" || self == "\u{200B}" || properties.generalCategory == .spaceSeparator
  }
}
