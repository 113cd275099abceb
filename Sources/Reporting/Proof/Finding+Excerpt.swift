import ResidueModel

extension Finding {
  /// The excerpt for the terminal, HTML and JSON, which includes values if `--reveal` was given. All other
  /// formats use ``excerpt``, which never contains a whole value.
  var shownExcerpt: [String] { occurrences.first?.shownExcerpt ?? [] }

  /// The finding with fully masked excerpts, without the first and last characters that `--partial` shows.
  package var withoutEnds: Finding {
    var finding = self
    for index in occurrences.indices where occurrences[index].shownExcerpt != nil {
      finding.occurrences[index].removePartialExcerpt()
    }
    return finding
  }

  /// Returns the finding with no more of its values than `options` allow to be shown.
  func redacted(for options: SearchDescription) -> Finding {
    let finding = options.reveal ? self : withoutValues
    return options.partial == true ? finding : finding.withoutEnds
  }
}
