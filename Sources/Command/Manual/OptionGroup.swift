/// The options that the help lists together under one heading, such as "To compare builds".
struct OptionGroup {
  let heading: String
  let options: [Option]

  /// A command with at most this many options lists them all under one heading.
  private static let mostUngrouped: Int = 8

  private static let shared: [OptionGroup] = [
    OptionGroup(
      heading: "To choose and open the evidence",
      options: [.app, .systemVolume, .passwordFile, .keychain, .realmKeyFile]),
    OptionGroup(heading: "To read pictures", options: [.pictures, .noOCR, .ocrLanguage]),
    OptionGroup(
      heading: "To search for values that a test typed",
      options: [.canaries, .canary, .control, .noControl, .valuesFrom]),
    OptionGroup(
      heading: "To write the results",
      options: [.html, .markdown, .json, .reveal, .partial, .embedSnapshots, .omitClean, .source]),
    OptionGroup(
      heading: "To pass or fail a test run", options: [.failOn, .allowGaps, .junit, .sarif, .part]),
    OptionGroup(heading: "To compare builds", options: [.baseline, .updateBaseline, .mapApp]),
    OptionGroup(heading: "For any job", options: [.config, .jobs, .quiet, .help]),
  ]

  /// Sorts the options of `command` under their headings. Required options, and those that `shared` does not
  /// list, come first, under "Options".
  static func groups(of command: Command) -> [OptionGroup] {
    guard command.options.count > mostUngrouped else {
      return [OptionGroup(heading: "Options", options: command.options)]
    }
    let own = command.options.filter { option in
      option.isRequired || !shared.contains { $0.options.contains(option) }
    }
    // Each option is taken from the command, which may have given it another help text.
    let others = shared.map { group in
      OptionGroup(
        heading: group.heading,
        options: group.options.compactMap { option in command.options.first { $0 == option && !$0.isRequired }
        })
    }
    return ([OptionGroup(heading: "Options", options: own)] + others).filter { !$0.options.isEmpty }
  }
}
