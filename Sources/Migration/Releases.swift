import ResidueDetection
import ResidueModel

extension Migration {
  /// What each earlier release lacked, newest first. Record any change to what is found, or to how findings
  /// are named, in the first entry.
  static let releases: [Migration] = [
    Migration(
      release: Release(1, 2), masks: [.value, .respelling, .network], exemptions: [.programmersName],
      missingRules: ["logout.kept", "password.possible-code", "personal.sensitive", "token.possible-cookie"],
      unparsedFormats: ["csv", "firestore", "isar", "realtime-database"],
      lacks: [
        .safeLabels, .fieldsForSentences, .columnClassifier, .webDatabaseNames, .vendorsNames,
        .nestedBiomeFields,
      ]),
    Migration(
      release: Release(1, 1), masks: [.value, .respelling],
      missingRules: [
        "crypto.key-exposed", "crypto.key-weak", "identity.document", "keychain.survives",
        "password.labelled-code", "password.labelled-recovery", "personal.calendar", "personal.history",
        "personal.note", "personal.text",
      ],
      unparsedFormats: ["bson", "cache-api", "csv", "icalendar", "vcard"],
      lacks: [.recordOwners, .printableMessages]),
    Migration(
      release: Release(1, 0), masks: [.value],
      missingRules: [
        "contact.business", "database.key-exposed", "file.shared", "financial.card-details",
        "identifier.chat", "identifier.device", "identifier.user", "key.aws-bedrock",
        "key.aws-bedrock-temporary", "key.posthog-personal", "key.slack-app", "key.square-access",
        "key.supabase-access", "keychain.always-accessible", "keychain.copied", "keychain.item",
        "keychain.migrates", "lookalike", "password.command", "password.login", "personal.address",
        "personal.birth-date", "personal.calls", "personal.contacts", "personal.health", "personal.location",
        "personal.message", "personal.name", "personal.transactions", "token.sign-in-cookie",
        "token.signed-address", "wallet.key", "wallet.phrase",
      ],
      unparsedFormats: ["cbor", "msgpack", "pdf", "segb", "tracev3"],
      lacks: [
        .documentsInParts, .deviceListOfApps, .events, .pictureArtifacts, .singleWebBodies,
      ]),
  ]
}
