import ResidueModel

extension Match {
  /// The finding stays in the report, and says why it was lowered.
  func lowered(by exception: ExceptionIndex.Entry) -> Match {
    with { site in
      (site.loweredRule, site.rule) = (site.loweredRule ?? site.rule, exception.outcome)
      site.detail = [exception.reason, site.detail].compactMap(\.self).joined(separator: "; ")
    }
  }
}

extension Detector {
  /// The matches of each of one app's files, after the exceptions that look at the whole app.
  package func applyingExceptions(toApp files: [[Match]]) -> [[Match]] {
    var harmless: [Bytes: ExceptionIndex.Entry] = [:]
    for match in files.joined() {
      if let exception = exceptions.ofWholeApp.first(where: { $0.outcome == match.rule }) {
        harmless[match.value] = exception
      }
    }
    guard !harmless.isEmpty else { return files }
    return files.map { matches in
      matches.map { match in
        harmless[match.value].flatMap { $0.rules.contains(match.rule) ? match.lowered(by: $0) : nil } ?? match
      }
    }
  }
}
