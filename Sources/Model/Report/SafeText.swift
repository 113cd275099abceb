extension String {
  /// The text with control and bidirectional characters written as escapes such as `\u{1b}`, so that it
  /// cannot move a terminal's cursor or disguise a name.
  package var withVisibleControls: String {
    func isControl(_ scalar: Unicode.Scalar) -> Bool {
      switch scalar.value {
      case 0..<0x20, 0x7F...0x9F, 0x61C, 0x200E, 0x200F, 0x2028...0x202E, 0x2066...0x2069, 0xFFFE, 0xFFFF:
        true
      default: false
      }
    }
    guard Bytes.borrowing(self, { $0.contains { $0 &- 0x20 >= 0x5F } }),
      unicodeScalars.contains(where: isControl)
    else { return self }
    return unicodeScalars.reduce(into: "") { output, scalar in
      guard isControl(scalar) else { return output.unicodeScalars.append(scalar) }
      output += "\\u{\(String(scalar.value, radix: 16))}"
    }
  }

  /// The text with CI log commands escaped, so that evidence cannot inject them: GitHub's `::` at the start
  /// of a line, and `##[`, `##vso[` or `##teamcity[` anywhere. JSON escapes are used, so JSON output keeps
  /// its meaning.
  package var withoutCICommands: String {
    let text = Bytes(utf8: self)
    guard text.find("::") != nil || text.find("##") != nil else { return self }
    let lines = text.parts(separatedBy: "\n").map { line in
      guard line.find("::") != nil || line.find("##") != nil else { return line.string }
      return line.string
        .replacing(#/^(\s*)::/#.matchingSemantics(.unicodeScalar)) { $0.output.1 + "\\u003a:" }
        .replacing(#/##(?=[A-Za-z]*\[)/#.matchingSemantics(.unicodeScalar), with: "#\\u0023")
    }
    return lines.joined(separator: "\n")
  }
}
