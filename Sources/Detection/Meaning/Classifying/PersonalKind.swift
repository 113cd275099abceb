import ResidueModel

/// A kind of personal data that a column can hold, such as messages or health data, with its rule and the
/// ``ValueForm``s that it can have.
package struct PersonalKind: Sendable, Equatable {
  /// The kinds that the classifier scores, in the order of its outputs.
  package static let learned: [PersonalKind] = [
    PersonalKind(.message, [[.text]], hints: [.sender, .recipient, .conversation, .time]),
    PersonalKind(.note, [[.text]], hints: [.noteState, .time]),
    PersonalKind(.freeText, [[.text]], hints: [.time]),
    PersonalKind(.health, [[.number, .date], [.text]], hints: [.personName, .birthDate, .time]),
    PersonalKind(.location, [[.point]], hints: [.gpsAccuracy, .motion, .sender, .time]),
    PersonalKind(
      .contacts, [[.contact, .longNumber]], hints: [.personName, .fullName, .anyName], fewestValues: 5),
    PersonalKind(.calls, [[.date, .longNumber, .number]], hints: [.phone, .duration]),
    PersonalKind(.transactions, [[.number, .longNumber]], hints: [.counterparty, .currency, .time]),
    PersonalKind(.history, [[.link, .text]], hints: [.visit, .time]),
    PersonalKind(.calendar, [[.text]], hints: [.start, .attendee]),
    PersonalKind(.personName, [[.text]], hints: [.birthDate, .email, .phone]),
    PersonalKind(.birthDate, [[.date, .longNumber, .number]], hints: [.personName, .fullName]),
    PersonalKind(.postalAddress, [[.text]], hints: [.personName, .postcode]),
  ].enumerated().map { output, kind in
    var kind = kind
    kind.output = output
    return kind
  }

  /// The kinds that are recognised by the column's name alone, such as `userId`.
  private static let named: [PersonalKind] = [
    PersonalKind(.userID, [[.userID]]), PersonalKind(.deviceID, [[.deviceID]]),
  ]
  private static let byForm: [[PersonalKind]] = ValueForm.allCases.map { form in
    (learned + named).filter { $0.forms.joined().contains(form) }
  }

  package let rule: RuleID
  /// The possible forms of the values, in groups that each get one finding per table. With
  /// `[[.number, .date], [.text]]`, a patient's record gets one finding for its measurements and one for its
  /// diagnoses. Within a group, the finding prefers a column of an earlier form.
  let forms: [[ValueForm]]
  /// The neighbouring columns that a finding's explanation mentions if the table has them. `.sender` and
  /// `.time` give "with a sender and a time".
  let hints: [ColumnTag]
  /// Whether this kind has a severity of `medium` or higher, or is free text, which may contain anything. A
  /// column with a borderline score is reported for review only if it resembles a sensitive kind.
  let fewestValues: Int
  /// Whether this kind's severity is `medium` or higher, or it is free text, which could be such data. A
  /// column with a borderline score is reported for review only as one of these kinds.
  package let isSensitive: Bool
  /// Whether the values are text that a person wrote.
  let isProse: Bool
  /// The index of the classifier's output for this kind. Nil for a kind that is recognised by name.
  private(set) var output: Int?

  private init(_ rule: RuleID, _ forms: [[ValueForm]], hints: [ColumnTag] = [], fewestValues: Int = 1) {
    self.rule = rule
    self.forms = forms
    self.hints = hints
    self.fewestValues = fewestValues
    isSensitive = rule == .freeText || Rule.builtIn(rule)?.severity ?? .info >= .medium
    isProse = Rule.builtIn(rule)?.has(.isProse) == true
  }

  package static func stored(as form: ValueForm) -> [PersonalKind] { byForm[form.rawValue] }

  package static func == (left: PersonalKind, right: PersonalKind) -> Bool { left.rule == right.rule }
}
