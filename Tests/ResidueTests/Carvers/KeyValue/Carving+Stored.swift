import ParserHarness
import ResidueModel

extension Carving {
  /// The values of the counted live records, by field name.
  var storedObjects: [[String: Value]] {
    records.filter { $0.isCounted && $0.state == .live }.map {
      Dictionary($0.fields.map { ($0.name, $0.value) }) { $1 }
    }
  }

  /// Every field that is text or data, in order.
  func storedTexts(_ state: DataState) -> [String] {
    records.filter { $0.state == state }.flatMap(\.fields).compactMap { $0.value.bytes?.string }
  }

  /// The text values of a key-value store, each as `key=value`.
  func storedPairs(_ state: DataState) -> [String] {
    storedMembers(state).compactMap { member in member.value.bytes.map { "\(member.key.string)=\($0.string)" }
    }
  }

  func storedMembers(_ state: DataState) -> [Value.Member] {
    records.filter { $0.state == state }.flatMap(\.fields).flatMap { $0.value.members ?? [] }
  }
}
