/// Assigns a different candidate to as many items as possible (maximum bipartite matching by augmenting
/// paths).
///
/// With the choices `[[0, 1], [0]]`, item 0 first takes candidate 0, then switches to candidate 1 because
/// item 1 has no other choice. An item that has a candidate never ends up without one, so earlier items have
/// priority.
struct BipartiteMatching {
  private let choices: [[Int]]
  /// The item that each assigned candidate belongs to.
  private var owners: [Int: Int] = [:]
  /// The candidates that could not be freed. Trying them again is pointless until the matching changes.
  private var tried: Set<Int> = []

  /// Returns the candidate assigned to each item, by the item's index. `choices` lists the candidates that
  /// each item accepts, best first.
  static func assignments(for choices: [[Int]]) -> [Int: Int] {
    var matching = BipartiteMatching(choices: choices)
    for item in choices.indices where matching.assign(item) { matching.tried = [] }
    return Dictionary(uniqueKeysWithValues: matching.owners.map { ($1, $0) })
  }

  private mutating func assign(_ item: Int) -> Bool {
    let free = choices[item].first { owners[$0] == nil }
    guard let candidate = free ?? choices[item].first(where: { release($0) }) else { return false }
    owners[candidate] = item
    return true
  }

  /// Tries to free a candidate by assigning another one to the item that holds it.
  private mutating func release(_ candidate: Int) -> Bool {
    guard tried.insert(candidate).inserted, let holder = owners[candidate] else { return false }
    return assign(holder)
  }
}
