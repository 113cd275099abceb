internal import CPCRE2
import ResidueModel

/// A compiled PCRE2 regular expression that matches bytes. It holds mutable match data, so each worker must
/// compile its own.
package final class CompiledRegex {
  private let code: OpaquePointer
  private let data: OpaquePointer?

  /// Compiles `pattern`, or returns nil if its syntax is invalid.
  package init?(_ pattern: String) {
    var error: Int32 = 0
    var offset = 0
    guard let code = pcre2_compile_8(Array(pattern.utf8), pattern.utf8.count, 0, &error, &offset, nil)
    else { return nil }
    pcre2_jit_compile_8(code, UInt32(PCRE2_JIT_COMPLETE))
    self.code = code
    data = pcre2_match_data_create_from_pattern_8(code, nil)
  }

  deinit {
    pcre2_match_data_free_8(data)
    pcre2_code_free_8(code)
  }

  /// Returns the range of each match. If the first capture group took part in a match, the group's range is
  /// returned instead. Empty ranges are left out.
  ///
  /// - Throws: A limit error if the pattern backtracks past PCRE2's limits, since the rest of the text is
  ///   then not searched.
  package func ranges(in text: Bytes) throws(FormatError) -> [Range<Int>] {
    var ranges: [Range<Int>] = []
    var start = 0
    while start < text.count {
      let groups = text.withBuffer { pcre2_match_8(code, $0.baseAddress, $0.count, start, 0, data, nil) }
      guard groups != PCRE2_ERROR_NOMATCH else { break }
      guard groups > 0, let offsets = pcre2_get_ovector_pointer_8(data) else {
        throw .limit("pattern matching")
      }
      let group = groups > 1 && offsets[2] >= 0 ? 2 : 0
      if offsets[group] < offsets[group + 1] { ranges.append(offsets[group]..<offsets[group + 1]) }
      start = max(offsets[1], start + 1)
    }
    return ranges
  }
}
