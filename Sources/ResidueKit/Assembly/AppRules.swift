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
      let files = indices.map { results[$0].sightings }
      let reconciled =
        plan.selection.includes(container)
        ? reconciler.reconcile(app: files) : files.map(reconciler.reconcile(sharedWithOtherApps:))
      for (index, sightings) in zip(indices, reconciled) {
        results[index].sightings = sightings
        if container != nil { flagIfUnprotected(&results[index], plan.detector) }
      }
    }
  }

  private static func flagIfUnprotected(_ result: inout FileResult, _ detector: Detector) {
    guard result.protectionClass == unprotectedClass, let rule = detector.index(of: .unprotectedFile),
      result.sightings.contains(where: { detector.rules[$0.rule].severity > .info })
    else { return }
    result.sightings.append(Sighting(rule: rule, detail: "protection class None"))
  }
}
