/// Gathers one file's hits and drops those that only repeat another.
struct HitCollector {
  private struct Key: Hashable {
    let rule: Int
    let canary: Int?
    let value: Bytes
    let state: DataState
    let place: String
  }

  private static let limit: Int = 200_000

  private var kept: [(hit: Hit, count: Int)] = []
  private var positions: [Key: Int] = [:]
  private(set) var isOverflowing: Bool = false

  mutating func add(_ hits: [Hit]) {
    for hit in hits {
      let place = PlaceTemplate.of((hit.identity + hit.keyPath).joined(separator: "\0"))
      let key = Key(rule: hit.rule, canary: hit.canary, value: hit.value, state: hit.state, place: place)
      if let position = positions[key] {
        kept[position].count += 1
      } else if kept.count < Self.limit || (hit.canary != nil && kept.count < Self.limit * 2) {
        positions[key] = kept.count
        kept.append((hit, 1))
      } else {
        isOverflowing = true
      }
    }
  }

  /// Adds what the raw pass found and no record explains. In a store that was read whole, that is a remnant.
  mutating func add(raw hits: [Hit], asRemnants: Bool) {
    guard !hits.isEmpty else { return }
    let known = KnownHits(kept.lazy.map(\.hit))
    add(
      hits.filter { !known.explains($0) }.map {
        var hit = $0
        if asRemnants { hit.state = .remnant }
        return hit
      })
  }

  /// A live value is not reported again for its older copies, nor a rebuilt record for its fragments.
  var sightings: [Sighting] {
    guard !kept.isEmpty else { return [] }
    let live = KnownHits(kept.lazy.map(\.hit).filter { $0.state == .live && !$0.value.isEmpty })
    let whole = KnownHits(kept.lazy.map(\.hit).filter { !$0.isFragment })
    return kept.compactMap { hit, count in
      guard
        hit.state == .live
          || !(live.explains(hit, allowingOverlap: hit.isFragment) || hit.isFragment && whole.explains(hit))
      else { return nil }
      var sighting = Sighting(hit)
      sighting.count = count
      return sighting
    }
  }
}
