import ResidueEssentials
import ResidueModel

extension Evidence {
  /// Selects the containers of the apps that `apps` names by id or glob, with their app groups and plug-ins.
  ///
  /// For example, `com.example.bank` also selects `com.example.bank.widget`, `group.com.example.bank` and the
  /// groups in the app's entitlements. An empty `apps` selects every container.
  ///
  /// - Returns: Indices into ``containers``, and the ids of unselected groups that the apps might still use,
  ///   because the group's owner is unknown or its id shares a distinctive word with an app's id.
  package func select(apps: [String]) throws(EvidenceError) -> (containers: Set<Int>, groupsLeftOut: [String])
  {
    guard !apps.isEmpty else { return (Set(containers.indices), []) }
    var selected: Set<Int> = []
    for selector in apps {
      let pattern = selector.lowercased()
      let literal = Glob.isLiteral(pattern) ? Bytes(utf8: pattern) : nil
      let matches = containers.indices.filter { number in
        let id = containers[number].id.lowercased()
        // A substring search rules out most ids cheaply. That matters because a scan of a phone calls this
        // method once for each app.
        if let literal, containers[number].foldersAbove.isEmpty, !id.holds(literal) { return false }
        let stems = Ownership.idPrefixes(of: id).dropLast()
        let above = containers[number].foldersAbove.filter { $0.contains(".") }.map { $0.lowercased() }
        return id == pattern || ([id] + stems + above).contains { Glob.matches(pattern, $0) }
      }
      guard !matches.isEmpty else { throw noMatchError(app: selector) }
      selected.formUnion(matches)
    }
    let ids = Set(selected.map { containers[$0].id })
    let reader = store.makeReader()
    let entitled = Set(
      bundles.filter { ids.contains($0.id) }.flatMap { $0.entitlements(reader: reader)?.appGroups ?? [] })
    for (number, container) in containers.enumerated()
    where entitled.contains(container.id) || container.owner.map(ids.contains) == true {
      selected.insert(number)
    }
    let words = Set(ids.flatMap(Ownership.distinctiveWords))
    let leftOut = containers.enumerated().filter { number, group in
      group.kind == .group && !selected.contains(number) && !group.belongsToApple
        && (group.owner == nil || !words.isDisjoint(with: Ownership.distinctiveWords(in: group.id)))
    }
    return (selected, Set(leftOut.map(\.element.id)).sorted())
  }

  /// Returns the error for a selector that matches no app, suggesting the three most similar ids.
  private func noMatchError(app selector: String) -> EvidenceError {
    let wanted = selector.lowercased()
    let nearest = Set(containers.map { $0.owner ?? $0.id }).map { id in
      (id.lowercased().contains(wanted) ? 0 : Self.editDistance(wanted, id.lowercased()), id)
    }.sorted { $0 < $1 }.prefix(3).map { PersonalText.masked(in: $1) }
    return EvidenceError(
      nearest.isEmpty
        ? "no app matches \(selector): the evidence holds no app container; leave out --app"
        : "no app matches \(selector); the nearest ids are \(nearest.joined(separator: ", "))")
  }

  private static func editDistance(_ left: String, _ right: String) -> Int {
    var row = Array(0...right.utf8.count)
    for first in left.utf8 {
      var next = [row[0] + 1]
      for (index, second) in right.utf8.enumerated() {
        next.append(min(row[index] + (first == second ? 0 : 1), row[index + 1] + 1, next[index] + 1))
      }
      row = next
    }
    return row[right.utf8.count]
  }
}
