import ResidueModel

extension PersonalKind {
  static let transactions: PersonalKind = .init(
    rule: Rule(
      .transactions, "Transactions", .low, is: .transaction,
      .personal(why: "Transactions show what the user buys, earns and owns."),
      .surroundings,
      matches: [#"{"merchant": "Fake Cafe", "amount": 3.2}"#], ignores: [#"{"plans": [{"amount": 3.2}]}"#]),
    subjects: [.amount: 1, .balance: 3, .reading: 0],
    what: [
      Weight(.beside(.counterparty), 4, "an amount beside a merchant or a payee"),
      Weight(.within(.money), 3, "among payments"),
      Weight(.typed(.money), 2, "of a payment's type"),
      Weight(.beside(.balance), 2, "with a balance"),
      Weight(.beside(.money), 2, "named as a payment's"),
      Weight(.joined(.money), 2, "joined to a table of payments"),
      Weight(.beside(.currency), 1, "with a currency"),
      Weight(.beside(.time), 1, "with a time"),
      // Its own map has been counted as the amount.
      Weight(.directlyIn(.amount), -4),
      Weight(.within(.wording), -4),
    ],
    whose: [
      Weight(.beside(.counterparty, .balance), 3),
      Weight(.within(.money), 2),
    ])
}
