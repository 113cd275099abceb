@_spi(Printing) import ResidueModel

/// Made-up reports hold no evidence, so tests write their fields as plain text.
func printable<Value>(_ value: Value) -> Printable<Value> { Printable(masked: value) }

extension Finding {
  init(rule: String, severity: Severity, app: String?) {
    self.init(rule: rule, severity: severity, app: app.map(printable))
  }
}

extension Occurrence {
  init(path: String, state: DataState, place: Location, trail: [String]) {
    self.init(path: printable(path), state: state, steps: printable(place.steps), trail: trail)
  }
}

extension Gap {
  init(app: String?, path: String, reason: String) {
    self.init(app: app.map(printable), path: printable(path), reason: printable(reason))
  }
}

extension ArtifactSummary {
  init(carver: String, app: String?, path: String) {
    self.init(carver: carver, app: app.map(printable), path: printable(path))
  }
}

extension App {
  init(id: String, kind: String) { self.init(id: printable(id), kind: kind) }
}

extension Report {
  /// The one source of a made-up report.
  var source: SourceDescription {
    get { sources[0] }
    set { $sources = printable([newValue]) }
  }
}
