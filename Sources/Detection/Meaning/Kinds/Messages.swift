import ResidueModel

extension PersonalKind {
  static let message: PersonalKind = .init(
    rule: Rule(
      .message, "Messages", .medium, is: .message,
      .personal(
        why: "Private conversations can be read by anyone who has the file.",
        fix:
          "Keep only the messages that are needed offline, encrypted and out of backups. Delete them on logout."
      ),
      .surroundings,
      matches: [
        #"{"sender": "a", "text": "See you at nine"}"#,
        #"{"messages": [{"user": "U1", "ts": "1700000000.1", "text": "On my way"}]}"#,
        #"{"room_id": "r", "sender": "a", "content": {"msgtype": "m.text", "body": "On my way home"}}"#,
        #"{"score": 1, "from": "a@example.org", "to": "b@example.org", "body": "Here is the report"}"#,
      ],
      ignores: [
        #"{"posts": [{"author": "a", "text": "Look at this", "date": 1700000000}]}"#,
        #"{"level": "info", "threadId": 4, "time": 1700000000, "message": "Request sent"}"#,
        #"{"from": "From", "to": "To", "date": "Date", "message": "Your message"}"#,
      ]),
    subjects: [.body: 2, .prose: -1],
    what: [
      Weight(.beside(.sender, .recipient), 4, "prose beside a sender or recipient"),
      Weight(.above(.sender, .recipient), 2, "prose below a sender or recipient"),
      Weight(.beside(.conversation), 2, "in a conversation"),
      Weight(.above(.conversation), 2, "in a conversation"),
      Weight(.within(.messages), 2, "among messages"),
      Weight(.markedPrivate, 3, "marked as private"),
      Weight(.beside(.time), 1, "with a time"),
      Weight(.beside(.author), 1, "with an author"),
      Weight(.beside(.readState), 1, "with a state of delivery"),
      Weight(.conversational, 1, "written to someone"),
      Weight(.single, -1),
      Weight(.bareWords, -2),
      Weight(.beside(.diagnostics), -1),
      Weight(.beside(.title), -1),
      Weight(.beside(.wording), -1),
      Weight(.named(.wording, .notes), -4),
      Weight(.typed(.wording), -4),
      Weight(.within(.wording), -3),
      Weight(.directlyIn(.notes, .calendar, .people), -1),
    ],
    whose: [
      Weight(.beside(.recipient), 5),
      Weight(.beside(.sender), 2),
      Weight(.beside(.conversation), 2),
      Weight(.beside(.readState), 1),
      Weight(.within(.messages), 1),
    ])
}
