/// Encodes a nil string as JSON `null` instead of omitting its key, for keys that the report's schema
/// requires.
@propertyWrapper
package struct ExplicitNull: Encodable, Sendable, Hashable {
  package var wrappedValue: String?

  package init(wrappedValue: String?) { self.wrappedValue = wrappedValue }

  package func encode(to encoder: any Encoder) throws { try wrappedValue.encode(to: encoder) }
}
