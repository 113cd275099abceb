/// A wrapper for a property that exists only in memory. The property is never encoded, decodes as nil, and is
/// ignored by `==`, so a value equals its stored copy.
@propertyWrapper
package struct Transient<Wrapped: Sendable>: Codable, Sendable, Equatable {
  package var wrappedValue: Wrapped?

  package init(wrappedValue: Wrapped?) { self.wrappedValue = wrappedValue }

  package init(from decoder: any Decoder) {}

  package func encode(to encoder: any Encoder) {}

  package static func == (left: Transient, right: Transient) -> Bool { true }
}

extension KeyedEncodingContainer {
  package mutating func encode<Wrapped>(_ value: Transient<Wrapped>, forKey key: Key) {}
}

extension KeyedDecodingContainer {
  package func decode<Wrapped>(_ type: Transient<Wrapped>.Type, forKey key: Key) -> Transient<Wrapped> {
    Transient(wrappedValue: nil)
  }
}
