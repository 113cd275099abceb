@_spi(Printing) import ResidueModel

/// Masks text that comes from evidence, and returns it as ``Printable``, the only form in which a report
/// accepts such text.
///
/// If the scan found `Fake-Horse-7`, then `text("tmp/fake_horse_7.json")` returns `tmp/‹redacted›.json`.
package struct Printer {
  private static let longestStep: Int = 200

  /// A printer that masks nothing, for `extract`, `show --reveal` and text that the tester wrote in a
  /// configuration.
  package static var revealing: Printer { Printer(nil) }

  let scrubber: Scrubber?

  package init(_ scrubber: Scrubber?) { self.scrubber = scrubber }

  /// Masks a path or a message.
  package func text(_ text: String) -> Printable<String> { Printable(masked: scrubber?.scrub(text) ?? text) }

  /// Masks a key or a table's name. If the name is a URL, its credentials and query are removed too.
  package func key(_ name: String) -> Printable<String> {
    Printable(masked: scrubber?.scrubSteps([.key(name)])[0].text ?? name)
  }

  package func appID(_ id: String) -> Printable<String> {
    Printable(masked: scrubber?.scrub(appID: id) ?? id)
  }

  /// Masks the steps of a location or an event. Empty steps are dropped, and long steps are shortened.
  package func steps(_ steps: [LocationStep]) -> Printable<[LocationStep]> {
    guard let scrubber else { return Printable(masked: steps) }
    return Printable(
      masked: scrubber.scrubSteps(steps).filter { !$0.text.isEmpty }.map { step in
        let isLong = step.text.utf8.count > Self.longestStep && step.text.count > Self.longestStep
        return isLong ? LocationStep(step.kind, step.text.prefix(Self.longestStep - 1) + "…") : step
      })
  }

  package func location(_ steps: [LocationStep]) -> Printable<String> {
    self.steps(steps).map { Location($0).printed }
  }

  package func texts(_ texts: [String]) -> Printable<[String]> {
    Printable(masked: texts.map { text($0).wrappedValue })
  }

  package func inventory(_ items: [InventoryItem]) -> Printable<[InventoryItem]> {
    Printable(
      masked: items.map { item in
        var printed = item
        printed.name = key(item.name).wrappedValue
        return printed
      })
  }

  package func sources(_ sources: [SourceDescription]) -> Printable<[SourceDescription]> {
    Printable(
      masked: sources.map { source in
        var printed = source
        printed.name = text(source.name).wrappedValue
        printed.device = source.device.map(text)?.wrappedValue
        printed.iosVersion = source.iosVersion.map(text)?.wrappedValue
        return printed
      })
  }

  package func notes(_ notes: [Note]) -> Printable<[Note]> {
    Printable(
      masked: notes.map {
        Note(
          text($0.text).wrappedValue, forClient: $0.forClient.map(text)?.wrappedValue,
          fromConfiguration: $0.fromConfiguration)
      })
  }
}
