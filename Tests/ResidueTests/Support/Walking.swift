import Foundation
import ResidueDetection
import ResidueModel

/// What the detection core makes of one field.
struct Walk {
  static let detector = Detector()

  let matches: [Match]
  let damage: [String]

  init(_ field: Field, by detector: Detector = detector) {
    let walker = Walker(detector)
    var file = FileObservations(detector)
    walker.begin(size: field.value.bytes?.count ?? 0)
    file.add(walker.searchFields(of: Record(fields: [field])))
    matches = file.judged()
    damage = walker.damage
  }

  var values: [String] { matches.map { String(decoding: $0.value, as: UTF8.self) } }
}

/// The ids of the built-in rules that match text or `name ← value`.
func rules(matching example: String, path: String = "", host: String? = nil) -> [String] {
  Example(example, path: path, host: host).rules(by: Walk.detector).map(\.text)
}
