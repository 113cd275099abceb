/// A phrase, and where it stands as seen from the column that is being judged.
///
/// For `body` in `{"inbox": {"items": [{"body": "Hi", "kind": "sms", "from": {"name": "Jo"}}]}}`, the ``Role/parent``
/// is `items`, `inbox` is ``Role/around``, `kind` and `from` are ``Role/beside``, `name` is ``Role/nested``, and `sms`
/// is a ``Role/type``.
package struct Feature {
  package enum Role: Int, CaseIterable {
    /// The nearest key, table or segment of a URL that leads to the record.
    case parent
    /// Any of those, however far out.
    case around
    case file
    /// The name of another column, or of the column itself.
    case beside
    /// A name inside a neighbour's map or list.
    case nested
    /// A name in a record that holds this one.
    case outer
    /// A short text in or around the record, which may say what the record is.
    case type
    /// How wide and how deep the table is, and which forms of value it has.
    case layout
    // The rest describe the column itself.
    case name, traits, words
  }

  package let role: Role
  package let phrase: Phrase

  init(_ role: Role, _ phrase: Phrase) {
    self.role = role
    self.phrase = phrase
  }
}
