/// Text from evidence that may appear in a report. Only `Printer` can make one from evidence.
///
/// Each field of a report that can hold such text is declared `@Printable`. It reads as a plain `String`, but
/// is set through its projection, so a caller cannot forget to mask it:
///
/// ```swift
/// gap.$path = printer.text(path)  // "tmp/‹redacted›.json"
/// gap.path = path  // This does not compile.
/// ```
@propertyWrapper
public struct Printable<Value: Codable & Hashable & Sendable>: Codable, Hashable, Sendable {
  /// The text as the report prints it.
  public let wrappedValue: Value

  /// The wrapper itself, through which a field is set, as in `gap.$path = printer.text(path)`.
  public var projectedValue: Printable {
    get { self }
    set { self = newValue }
  }

  /// Wraps text that is already masked. Only files that import this module with `@_spi(Printing)` can call
  /// this.
  @_spi(Printing) public init(masked: Value) { wrappedValue = masked }

  public init(from decoder: any Decoder) throws { wrappedValue = try Value(from: decoder) }

  public func encode(to encoder: any Encoder) throws { try wrappedValue.encode(to: encoder) }

  /// Transforms the masked text, for example by adding fixed wording. `change` must not add text from
  /// evidence.
  package func map<New>(_ change: (Value) -> New) -> Printable<New> {
    Printable<New>(masked: change(wrappedValue))
  }
}

extension Printable {
  /// Wraps a string literal, which cannot contain evidence.
  package init(_ words: StaticString) where Value == String { self.init(masked: words.description) }

  package init<Wrapped>(_ text: Printable<Wrapped>? = nil) where Value == Wrapped? {
    self.init(masked: text?.wrappedValue)
  }

  package init<Element>(joining lists: [Printable<[Element]>]) where Value == [Element] {
    self.init(masked: lists.flatMap(\.wrappedValue))
  }
}

/// Omits a nil field, as `Codable` does for ordinary optionals. The exception is `app`, which the report's
/// schema requires to be written as `null`.
extension KeyedEncodingContainer {
  package mutating func encode<Wrapped>(_ text: Printable<Wrapped?>, forKey key: Key) throws {
    if key.stringValue == "app" { return try encode(text.wrappedValue, forKey: key) }
    try encodeIfPresent(text.wrappedValue, forKey: key)
  }
}

extension KeyedDecodingContainer {
  package func decode<Wrapped>(_ type: Printable<Wrapped?>.Type, forKey key: Key) throws -> Printable<
    Wrapped?
  > {
    Printable(
      masked: try key.stringValue == "app"
        ? decode(Wrapped?.self, forKey: key) : decodeIfPresent(Wrapped.self, forKey: key))
  }
}
