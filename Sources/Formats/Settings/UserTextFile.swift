import ResidueEssentials
import ResidueModel

/// Decodes a text file that a user supplied, whichever editor saved it.
package enum UserTextFile {
  /// Converts a file to UTF-8. PowerShell and Notepad save text as UTF-16, or with a byte order mark.
  package static func utf8(_ file: Bytes) -> Bytes {
    TextEncoding.utf8(ifUTF16: file) ?? TextEncoding.honouringByteOrderMark(file)
  }

  /// Converts a file to UTF-8 with `\n` line endings. `what` describes the file in error messages.
  package static func decode(_ file: Bytes, what: String) throws(UsageError) -> Bytes {
    var text = utf8(file)
    text = Bytes(text.indices.compactMap { text.has("\r\n", at: $0) ? nil : text[$0] == 13 ? 10 : text[$0] })
    // Other encodings are refused, since a wrong guess would search for the wrong value and report the app
    // clean.
    let lines = text.parts(separatedBy: "\n")
    if let bad = lines.firstIndex(where: { $0.contains(0) || !$0.isUTF8 }) {
      throw UsageError("\(what), line \(bad + 1): not UTF-8 or UTF-16 text; save the file as UTF-8")
    }
    return text
  }
}
