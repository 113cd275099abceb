import ResidueModel

extension Finding {
  /// The excerpt that the terminal, HTML and JSON show, which `--reveal` reveals. Every other format takes `excerpt`,
  /// which never has a whole value.
  var shownExcerpt: [String] { occurrences.first?.shownExcerpt ?? [] }

  /// The finding without what `--partial` showed of its values.
  package var withoutEnds: Finding {
    var finding = self
    for index in occurrences.indices where occurrences[index].shownExcerpt != nil {
      finding.occurrences[index].removeEnds()
    }
    return finding
  }

  /// The finding with no more of its values than a run with these options may show.
  func redacted(for options: SearchDescription) -> Finding {
    let finding = options.reveal ? self : withoutValues
    return options.partial == true ? finding : finding.withoutEnds
  }
}
