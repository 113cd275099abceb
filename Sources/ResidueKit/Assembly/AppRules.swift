import ResidueEssentials

/// Judgements that need all of an app's files.
enum AppRules {
  static func apply(to results: inout [FileResult], plan: WorkPlan) {
    keepOnlyCanariesOutsideSelection(&results, plan: plan)
    nameTokensByTheirOtherUses(&results, plan: plan)
    nameClientKeysByTheirHosts(&results, plan: plan)
    dropTranslations(&results, plan: plan)
    flagUnprotectedFiles(&results, plan: plan)
  }

  /// The keyboard and pasteboard hold every app's text. Only a canary ties it to the selected one.
  private static func keepOnlyCanariesOutsideSelection(_ results: inout [FileResult], plan: WorkPlan) {
    for index in results.indices where !plan.selection.includes(plan.container(of: results[index].file)) {
      results[index].sightings.removeAll { $0.canary == nil }
    }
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

  /// These services' mobile SDKs send the app's public key as the Authorization header.
  private static func nameClientKeysByTheirHosts(_ results: inout [FileResult], plan: WorkPlan) {
    let hosts = [
      "sdk.split.io", "auth.split.io", "events.split.io", "telemetry.split.io", "api.segment.io",
      "clientsdk.launchdarkly.com", "clientstream.launchdarkly.com", "mobile.launchdarkly.com",
    ]
    guard let clientKey = plan.detector.index(ofRule: "key.client") else { return }
    let headerRules = ["token.bearer", "token.authorization"].compactMap(plan.detector.index)
    for index in results.indices {
      for (position, sighting) in results[index].sightings.enumerated()
      where headerRules.contains(sighting.rule) && sighting.identity.first.map(hosts.contains) == true {
        results[index].sightings[position].rule = clientKey
      }
    }
  }

  /// In a translation table, a word under `password` is the label.
  private static func dropTranslations(_ results: inout [FileResult], plan: WorkPlan) {
    let passwords = ["password.plain", "password.recovery"].compactMap(plan.detector.index)
    let tables = ["*.lproj/**/*", "*.strings", "locales/**/*", "i18n/**/*", "translations/**/*"].map(
      PathGlob.init)
    for index in results.indices where !results[index].sightings.isEmpty {
      let path = Bytes(utf8: plan.path(of: results[index].file)).parts(separatedBy: 0x2F)
      guard tables.contains(where: { $0.matches(path) }) else { continue }
      results[index].sightings.removeAll {
        passwords.contains($0.rule)
          && (!$0.value.contains(where: \.isDigit) || $0.value.contains { $0 >= 0x80 })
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
