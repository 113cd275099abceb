/// Takes each app's files to the reconciler, and adds the findings that build on others.
enum AppRules {
  /// Data protection class None.
  private static let unprotectedClass: Int = 4

  static func apply(to results: inout [FileResult], plan: WorkPlan) {
    let reconciler = Reconciler(plan.detector)
    let withSightings = results.indices.filter { !results[$0].sightings.isEmpty }
    for (container, indices) in Dictionary(
      grouping: withSightings, by: { plan.container(of: results[$0].file) })
    {
      dropSecondCopiesOfBodies(among: indices, in: &results, plan: plan)
      let files = indices.map { results[$0].sightings }
      let reconciled =
        plan.selection.includes(container)
        ? reconciler.reconcile(app: files) : files.map(reconciler.reconcile(sharedWithOtherApps:))
      for (index, sightings) in zip(indices, reconciled) {
        results[index].sightings = sightings
        if container == nil, plan.path(of: results[index].file).contains("Library/AddressBook/") {
          results[index].sightings = reconciler.reconcile(ofTheSystem: sightings)
        }
        if container != nil { flagIfUnprotected(&results[index], plan.detector) }
      }
    }
  }

  /// WebKit keeps each large body under two names. The one beside its record has the address to report.
  private static func dropSecondCopiesOfBodies(
    among indices: [Int], in results: inout [FileResult], plan: WorkPlan
  ) {
    let cached = indices.filter { results[$0].is(.webCache) }.flatMap { results[$0].sightings }
    guard !cached.isEmpty else { return }
    let copies = indices.filter { StoreKind.isSecondCopyOfWebBody(plan.path(of: results[$0].file)) }
    let reconciled = Reconciler(plan.detector).reconcile(
      copies: copies.map { results[$0].sightings }, of: cached)
    for (index, sightings) in zip(copies, reconciled) { results[index].sightings = sightings }
  }

  private static func flagIfUnprotected(_ result: inout FileResult, _ detector: Detector) {
    guard result.protectionClass == unprotectedClass, let rule = detector.index(of: .unprotectedFile),
      // Under a newer rule alone, an upgrade would add a finding that fails a baseline.
      result.sightings.contains(where: {
        detector.rules[$0.rule].severity > .info && !detector.rules[$0.rule].ruleID.isOfColumn
      })
    else { return }
    result.sightings.append(Sighting(rule: rule, detail: "protection class None"))
  }
}
