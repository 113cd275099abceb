extension Scan {
  /// Records the name, such as `Checkout`, that this scan has when it is merged with the other scans of a
  /// test run. Unless ``ScanOptions/requiresControls`` is set, also removes the missing control canaries from
  /// the report.
  func describePart(in report: inout Report, by printer: Printer) {
    // The name is masked, since a test may be named after a value that it types.
    let name = options.part.map(printer.text)?.wrappedValue
    report.$sources = report.$sources.map { sources in
      sources.map {
        var source = $0
        source.part = name
        return source
      }
    }
    guard !options.requiresControls, let missing = report.missingControls else { return }
    let found = (report.options.controls ?? []).filter { !missing.contains($0) }
    report.options.controls = found.isEmpty ? nil : found
    report.missingControls = nil
  }
}

extension Configuration {
  /// Throws if the configuration has a control canary that none of the reports being merged searched for.
  ///
  /// A stored report cannot be searched again, so there would be no proof that the test ran.
  package func requireControls(in parts: [Report]) throws(UsageError) {
    let scanned = Set(parts.flatMap { $0.options.controls ?? [] })
    // A logout checks its controls in the signed-in copy of the app, and does not list them in its report.
    guard !parts.contains(where: \.isOfLogout),
      let index = controls.firstIndex(where: { !scanned.contains($0) })
    else { return }
    // A control that is not a canary's label may be a secret typed by mistake, so the error gives its number.
    let isLabel = parts.contains { $0.options.canaries.contains(controls[index]) }
    let name = isLabel ? "control canary “\(controls[index])”" : "control canary number \(index + 1)"
    throw UsageError(
      "no part was scanned for the configuration's \(name), so there is no proof that the test ran; "
        + "scan the parts that should contain it again, with this configuration or with --control")
  }
}
