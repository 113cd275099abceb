import ResidueEssentials
import ResidueModel

extension Value {
  /// Returns a map of the members that are not nil.
  static func object(_ members: KeyValuePairs<Bytes, Value?>) -> Value {
    .map(members.compactMap { key, value in value.map { Member(key, $0) } })
  }

  /// The bytes of text or data, or the unquoted JSON of any other value.
  var plainText: Bytes { bytes ?? Bytes(json().filter { !$0.is("\"") }) }

  /// Returns the value as JSON. Data is written as text, so convert binary data with ``ReadableValues``
  /// first.
  func json(isIndented: Bool = false) -> Bytes {
    var writer = JSONWriter(isIndented: isIndented)
    writer.output.reserveCapacity(512)
    writer.write(self, depth: 0)
    return Bytes(writer.output)
  }
}
