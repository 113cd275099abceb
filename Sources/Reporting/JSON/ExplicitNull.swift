/// Writes a missing string as JSON `null`, where the report's contract asks for the key to be there.
@propertyWrapper
package struct ExplicitNull: Encodable, Sendable, Hashable {
  package var wrappedValue: String?

  package init(wrappedValue: String?) { self.wrappedValue = wrappedValue }

  package func encode(to encoder: any Encoder) throws { try wrappedValue.encode(to: encoder) }
}
