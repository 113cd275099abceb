extension Language {
  static let german: Language = .init(
    pronouns: "ich mir mich mein du dir dich wir uns danke",
    terms: [
      .body: "=nachricht =inhalt =notiz nachrichtentext",
      .personal: """
      =betreff =titel =strasse =straße anschrift diagnose diagnosen medikament medikamente allergien
      blutgruppe befund *blutzucker *blutdruck *herzfrequenz =puls *betrag *umsatz *kontostand suchbegriff
      =suche suchanfrage
      """,
      .latitude: "breitengrad",
      .longitude: "langengrad laengengrad",
      .position: "standort koordinaten",
      .personName: "vorname nachname familienname kontoinhaber",
      .birthDate: "geburtsdatum geburtstag",
      .postcode: "=plz postleitzahl",
      .measurement: "=gewicht =wert =schritte",
      .duration: "dauer",
      .currency: "wahrung waehrung",
      .counterparty: """
      *verwendungszweck *zahlungsempfanger *zahlungsempfaenger *auftraggeber *begunstigter
      """,
      .userID: "kundennummer benutzerid",
      .phone: "telefon telefonnummer =handy rufnummer",
      .time: "datum zeit zeitstempel zeitpunkt buchungstag =erstellt",
      .start: "beginn",
      .sender: "*absender =von",
      .recipient: "*empfanger *empfaenger =an",
      .author: "=verfasser =benutzer",
      .conversation: "*unterhaltung",
      .attendee: "*teilnehmer",
      .messages: "*nachricht *nachrichten *posteingang",
    ])
}
