import ResidueModel

/// One kind of personal data that a column can hold: its rule, and the forms in which it can be stored.
package struct PersonalKind: Sendable, Equatable {
  /// The kinds that the network scores, in the order of its outputs.
  package static let learned: [PersonalKind] = [
    PersonalKind(.message, [[.text]], cues: [.sender, .recipient, .conversation, .time]),
    PersonalKind(.note, [[.text]], cues: [.noteState, .time]),
    PersonalKind(.freeText, [[.text]], cues: [.time]),
    PersonalKind(.health, [[.number, .date], [.text]], cues: [.personName, .birthDate, .time]),
    PersonalKind(.location, [[.point]], cues: [.fix, .motion, .sender, .time]),
    PersonalKind(
      .contacts, [[.contact, .longNumber]], cues: [.personName, .fullName, .anyName], fewestValues: 5),
    PersonalKind(.calls, [[.date, .longNumber, .number]], cues: [.phone, .duration]),
    PersonalKind(.transactions, [[.number, .longNumber]], cues: [.counterparty, .currency, .time]),
    PersonalKind(.history, [[.link, .text]], cues: [.visit, .time]),
    PersonalKind(.calendar, [[.text]], cues: [.start, .attendee]),
    PersonalKind(.personName, [[.text]], cues: [.birthDate, .email, .phone]),
    PersonalKind(.birthDate, [[.date, .longNumber, .number]], cues: [.personName, .fullName]),
    PersonalKind(.postalAddress, [[.text]], cues: [.personName, .postcode]),
  ].enumerated().map { output, kind in
    var kind = kind
    kind.output = output
    return kind
  }

  /// An id needs no judgement, since its name says what it is.
  private static let named: [PersonalKind] = [
    PersonalKind(.userID, [[.userID]]), PersonalKind(.deviceID, [[.deviceID]]),
  ]
  private static let byForm: [[PersonalKind]] = ValueForm.allCases.map { form in
    (learned + named).filter { $0.forms.joined().contains(form) }
  }

  package let rule: RuleID
  /// A table gets one finding for each of these groups, and within a group the earlier form is preferred. A patient's
  /// record thus has one for its readings and one for its diagnoses.
  let forms: [[ValueForm]]
  /// The neighbours that a finding's reason mentions, if the table has them.
  let cues: [Sense]
  let fewestValues: Int
  /// Whether it fails a scan by default. Only such a kind is worth a review.
  package let isSensitive: Bool
  /// Whether it is text that someone wrote.
  let isProse: Bool
  /// Its position in ``learned``, if it is there.
  private(set) var output: Int?

  private init(_ rule: RuleID, _ forms: [[ValueForm]], cues: [Sense] = [], fewestValues: Int = 1) {
    self.rule = rule
    self.forms = forms
    self.cues = cues
    self.fewestValues = fewestValues
    isSensitive = rule == .freeText || Rule.builtIn(rule)?.severity ?? .info >= .medium
    isProse = Rule.builtIn(rule)?.has(.isProse) == true
  }

  package static func stored(as form: ValueForm) -> [PersonalKind] { byForm[form.rawValue] }

  package static func == (left: PersonalKind, right: PersonalKind) -> Bool { left.rule == right.rule }
}
