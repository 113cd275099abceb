import ResidueModel

// Phrases about the parts of a merged run, shared by all output formats.

extension [String] {
  private static let mostNames: Int = 10

  /// The strings as a quoted list, such as `“a”, “b” and “c”`. After ten names, the rest are only counted.
  var asQuotedList: String {
    let rest = count > Self.mostNames ? ["\(grouped(count - Self.mostNames)) more"] : []
    return (prefix(Self.mostNames).map { "“\($0)”" } + rest).asList
  }

  /// The strings as names of parts: `the part “Chat”`, or `the parts “Chat” and “Checkout”`.
  var asParts: String { "the \(count == 1 ? "part" : "parts") \(asQuotedList)" }
}

extension Finding {
  /// The parts of the run that had the finding, as in `seen first in “SignIn” and then in “Chat”`. Nil unless
  /// the report is merged.
  var partsRemark: String? {
    guard let seenIn, let first = seenIn.first else { return nil }
    let later = Array(seenIn.dropFirst())
    return later.isEmpty ? "seen in “\(first)”" : "seen first in “\(first)” and then in \(later.asQuotedList)"
  }
}

extension Report {
  /// Returns a suffix such as ` in the part “Chat”`, naming the parts of the run in which the control canary
  /// `label` was not found. The suffix is empty unless the report is merged.
  func partsLacking(control label: String) -> String {
    let names = sources.filter { $0.missingControls?.contains(label) == true }.map(\.partName).uniqued()
    return names.isEmpty ? "" : " in \(names.asParts)"
  }

  var missingControlRemark: String? {
    guard let missingControls else { return nil }
    let clauses = missingControls.groups(by: partsLacking).map {
      "the control canary “\($0.joined(separator: "”, “"))”\(partsLacking(control: $0[0]))"
    }
    return "The app did not store \(clauses.joined(separator: ", nor ")), so the scan proves nothing."
  }

  /// The canaries that are in no finding, capture or Keychain item, so the test may never have typed them.
  var untypedCanaries: [String] {
    canariesNotFound.filter {
      canariesNotInCapture?.contains($0) == true && canariesInKeychain?.contains($0) != true
    }
  }
}
