/// One input to the classifier: a ``Phrase``, and its role relative to the column being classified.
///
/// For `body` in `{"inbox": {"items": [{"body": "Hi", "kind": "sms", "from": {"name": "Jo"}}]}}`, the
/// ``Role/parent`` is `items`, `inbox` is ``Role/around``, `kind` and `from` are ``Role/beside``, `name` is
/// ``Role/nested``, and `sms` is a ``Role/type``.
package struct Feature {
  package enum Role: Int, CaseIterable {
    /// The nearest key, table or segment of a URL that leads to the record.
    case parent
    /// Any key, table or URL segment that leads to the record, at any distance.
    case around
    case file
    /// The name of any column in the same table, including the column being classified.
    case beside
    /// A key inside a map or list that another column holds.
    case nested
    /// A key of an enclosing record.
    case outer
    /// A short value in or around the record that may say what the record is, such as `sms` or `mmol/L`.
    case type
    /// The table's number of columns, how deeply it is nested, and the ``ValueForm``s that it contains.
    case layout
    // These roles describe the column itself: its name, its values' traits and the words in its values.
    case name, traits, words
  }

  package let role: Role
  package let phrase: Phrase

  init(_ role: Role, _ phrase: Phrase) {
    self.role = role
    self.phrase = phrase
  }
}
