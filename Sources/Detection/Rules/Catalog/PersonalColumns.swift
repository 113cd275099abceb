import ResidueModel

extension Rule {
  /// Rules for personal data that has no fixed format. The classifier assigns them to whole columns: see
  /// ``ClassifiedColumns``.
  static let personalColumns: [Rule] = [
    Rule(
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
        #"{"posts": [{"author": "a", "text": "Look at this", "likes": 3}]}"#,
        #"{"level": "info", "threadId": 4, "time": 1700000000, "message": "Request sent"}"#,
        #"{"from": "From", "to": "To", "date": "Date", "message": "Your message"}"#,
      ]),
    Rule(
      .health, "Health data", .medium, is: .health,
      .personal(
        why: "Privacy law gives health data special protection, and a leak cannot be undone.",
        fix: "Keep health data in HealthKit, or encrypted with a key from the Keychain and out of backups."),
      .surroundings, matches: [#"{"diagnosis": "Asthma"}"#, #"{"heartRate": 71, "date": 1700000000}"#],
      ignores: [
        #"{"diagnosis": "Diagnose", "dateOfBirth": "Geburtsdatum"}"#,
        #"{"diagnosis": {"type": "string", "description": "What the doctor found"}}"#,
        #"{"title": "Flu", "symptoms": ["Fever"]}"#,
      ]),
    Rule(
      .location, "Precise location", .medium, is: .location,
      .personal(
        why:
          "A few exact positions show where someone lives and works.",
        fix:
          "Round positions to what the feature needs, drop old ones, and remove GPS data from stored photos."),
      .surroundings,
      matches: [
        #"{"lat": 48.85837, "lng": 2.29448}"#, "https://maps.example/@48.85837,2.29448,15z",
        "<+48.85837000,+2.29448000> +/- 5.00m", #"{"coordinates": [2.29448, 48.85837]}"#,
      ],
      ignores: [
        #"{"lat": 48.85, "lng": 2.29}"#, "M48.85837,2.29448 L12.33333,4.66667", #"{"lat": 0, "lng": 0}"#,
      ]),
    Rule(
      .contacts, "Address book", .medium, is: .contact,
      .personal(
        why: "An address book holds the details of other people, who never agreed to this copy.",
        fix: "Read contacts from CNContactStore when they are needed, and keep only their identifiers."),
      .surroundings,
      matches: [
        "[" + (1...5).map { #"{"name": "Jo Fake", "phone": "202555012\#($0)"}"# }.joined(separator: ",") + "]"
      ],
      ignores: [#"[{"name": "Jo Fake", "phone": "2025550123"}]"#]),
    Rule(
      .personName, "Name", .low, is: .name, .personal(), .surroundings,
      matches: ["firstName ← Jane", #"{"name": "Jane Fake", "email": "jane@example.org"}"#],
      ignores: ["firstName ← First name", "name ← Checking"]),
    Rule(
      .birthDate, "Date of birth", .low, is: .birthDate, .personal(), .surroundings,
      matches: ["dob ← 1987-11-23", #"{"birthDate": -414892800}"#], ignores: ["dateOfBirth ← DD/MM/YYYY"]),
    Rule(
      .postalAddress, "Postal address", .low, is: .postalAddress, .personal(), .surroundings,
      matches: ["address ← 17 Fakewick Mews", #"{"street": "Fakewick Mews", "zip": "99999"}"#],
      ignores: ["address ← 10.0.0.1"]),
    Rule(
      .calls, "Call log", .low, is: .call,
      .personal(why: "A call log shows who the user speaks to, and when."),
      .surroundings,
      matches: [#"{"calls": [{"number": "2025550123", "date": 1700000000, "duration": 31}]}"#],
      ignores: [#"{"videos": [{"date": 1700000000, "duration": 31}]}"#]),
    Rule(
      .transactions, "Transactions", .low, is: .transaction,
      .personal(why: "Transactions show what the user buys, earns and owns."),
      .surroundings,
      matches: [#"{"merchant": "Fake Cafe", "amount": 3.2}"#], ignores: [#"{"plans": [{"amount": 3.2}]}"#]),
    Rule(
      .userID, "User id", .low, is: .userID, traits: .isColumn,
      .personal(
        why: "A user id ties the data beside it to one account, though it gives no access to that account."),
      .surroundings,
      matches: ["customerId ← 70012345"], ignores: [#"{"userId": 3}"#, "userId ← null"]),
    Rule(
      .deviceID, "Device id", .info, is: .deviceID, traits: .isColumn,
      .personal(
        why: "A device id lets the device be recognised across installations and accounts.",
        fix: Advice.identifier.fix),
      .surroundings,
      matches: ["idfv ← 4D36E96E-E325-11CE-BFC1-08002BE10318"],
      ignores: ["idfv ← 00000000-0000-0000-0000-000000000000"]),
    Rule(
      .note, "Notes", .medium, is: .init("a note", as: "OtherUserContent", [.isColumn, .isProse]),
      .personal(
        why: "Notes are private, and often hold passwords.",
        fix:
          "Keep notes encrypted with a key from the Keychain and out of backups, and delete them on logout."),
      .surroundings,
      matches: [
        #"{"notes": [{"text": "Ask about the rash", "created": 1700000000}]}"#,
        #"{"tasks": [{"title": "Pay the rent", "done": false}]}"#,
      ],
      ignores: [#"{"releaseNotes": [{"text": "Faster start", "date": 1700000000}]}"#]),
    Rule(
      .calendar, "Appointments", .low,
      is: .init("an appointment", as: "OtherUserContent", [.isColumn, .isProse]),
      .personal(
        why: "Appointments show where the user will be, and with whom.",
        fix: "Read events from EventKit when they are needed, or keep them encrypted."), .surroundings,
      matches: [#"{"summary": "Dentist", "start": 1700000000, "end": 1700003600, "attendees": ["me"]}"#],
      ignores: [#"{"events": [{"name": "Launch", "start": 1700000000, "end": 1700000001}]}"#]),
    Rule(
      .history, "Searches and visited pages", .low,
      is: .init(
        "a search or visited page", "searches or visited pages", as: "BrowsingHistory", [.isColumn, .isProse]),
      .personal(
        why: "Searches and visited pages show the user's interests and concerns.",
        fix: "Keep a short history, out of backups, and clear it on logout."), .surroundings,
      matches: [
        #"{"recentSearches": [{"query": "rash on arm", "at": 1700000000}]}"#,
        #"{"url": "https://example.org/a", "visitCount": 2, "title": "A page"}"#,
      ],
      ignores: [#"{"url": "https://example.org/a", "etag": "a1", "date": 1700000000}"#]),
    Rule(
      .freeText, "Text that the user may have written", .low,
      is: .init(
        "a piece of free text", "pieces of free text", as: "OtherUserContent", [.isColumn, .isProse]),
      .personal(
        why: "Some text reads as if a person wrote it, and nothing shows that it is public.",
        fix:
          "Keep what users write out of backups, and delete it on logout. Encrypt it with a key from the Keychain."
      ),
      .surroundings,
      matches: [
        "["
          + (1...3).map { #"{"b": 170000000\#($0), "c": "I will be there at \#($0)."}"# }.joined(
            separator: ",") + "]"
      ],
      ignores: [
        "["
          + (1...3).map { #"{"b": 170000000\#($0), "c": "Request number \#($0) finished"}"# }.joined(
            separator: ",") + "]"
      ]),
  ]
}

extension Advice {
  fileprivate static func personal(why: String = contact.why, fix: String = contact.fix) -> Advice {
    Advice(why: why, fix: fix, references: ["MASVS-PRIVACY-1", "CWE-359"])
  }
}
