import ResidueModel

/// A kind of personal data that a column can hold, such as messages or health data, with its rule and the
/// forms that its values can have.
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
  /// The possible forms of the values, in groups. A table gets one finding per group, and earlier forms in a
  /// group are preferred. For example, a patient's record gets one finding for its measurements and one for
  /// its diagnoses.
  let forms: [[ValueForm]]
  /// The tags of the neighbouring columns that a finding's explanation mentions, if the table has them.
  let hints: [ColumnTag]
  /// The number of distinct values that a column needs to count as this kind.
  let fewestValues: Int
  /// Whether this kind fails a run by default, or is free text that might. Only these kinds are worth a
  /// review when the score is low.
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
