import Foundation

/// Judgements that need all of an app's files.
enum AppRules {
  static func apply(to results: [FileResult], plan: WorkPlan) -> [FileResult] {
    var results = results.compactMap { keepingSelected($0, plan: plan) }
    nameTokensByTheirOtherUses(&results, plan: plan)
    flagUnprotectedFiles(&results, plan: plan)
    return results
  }

  /// The keyboard and pasteboard hold every app's text. Only a canary ties it to the selected one.
  private static func keepingSelected(_ result: FileResult, plan: WorkPlan) -> FileResult? {
    guard !plan.selection.includes(plan.container(of: result.file)) else { return result }
    var result = result
    result.sightings.removeAll { $0.canary == nil }
    return result.isWorthReporting ? result : nil
  }

  /// A push token sent as `{"token": …}` is still a push token if the app calls it that anywhere.
  private static func nameTokensByTheirOtherUses(_ results: inout [FileResult], plan: WorkPlan) {
    struct Use: Hashable {
      let container: Int?
      let value: Data
    }
    guard let generic = plan.detector.index(ofRule: "token.generic") else { return }
    let harmless = Set(
      ["identifier.push-token", "identifier.installation", "key.client"].compactMap(plan.detector.index))
    var known: [Use: Int] = [:]
    for result in results {
      for sighting in result.sightings where harmless.contains(sighting.rule) {
        known[Use(container: plan.container(of: result.file), value: sighting.value)] = sighting.rule
      }
    }
    for index in results.indices {
      for (position, sighting) in results[index].sightings.enumerated() where sighting.rule == generic {
        let use = Use(container: plan.container(of: results[index].file), value: sighting.value)
        results[index].sightings[position].rule = known[use] ?? generic
      }
    }
  }

  private static func flagUnprotectedFiles(_ results: inout [FileResult], plan: WorkPlan) {
    guard let hit = plan.detector.hit(for: Fact("file.unprotected", detail: "protection class None")) else {
      return
    }
    for index in results.indices
    where results[index].protectionClass == 4 && plan.container(of: results[index].file) != nil
      && results[index].sightings.contains(where: { plan.detector.rules[$0.rule].severity > .info })
    {
      results[index].sightings.append(Sighting(hit))
    }
  }
}
