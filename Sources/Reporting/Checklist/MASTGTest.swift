import ResidueModel

/// A test of the OWASP Mobile Application Security Testing Guide, and the extent to which an app's files can
/// decide it.
struct MASTGTest {
  /// The files, or the property of files, that a MASTG test examines.
  enum Subject {
    case appData, protectionClasses, sharedDocuments, appGroups, backups, keys
    case store(StoreKind)
  }

  /// The results that an app's files can establish for a test.
  enum Decidability {
    /// The files can both pass and fail the test.
    case decides
    /// The files can fail the test but not pass it: a password in a database proves that the code stored it
    /// unencrypted. `needs` names what a pass would require.
    case fails(needs: String)
    /// The files cannot decide the test. A finding is only a reason to review the code.
    case hints
  }

  let id: String
  /// The test's title as OWASP publishes it.
  let title: String
  let subject: Subject
  let decidability: Decidability

  private init(_ number: String, _ title: String, _ subject: Subject, _ decidability: Decidability) {
    id = "MASTG-TEST-" + number
    self.title = title
    self.subject = subject
    self.decidability = decidability
  }

  static let all: [MASTGTest] = {
    let code = Decidability.fails(needs: "the app's code")
    let hooks = Decidability.fails(needs: "hooks in the running app")
    return [
      .init("0213", "Use of Hardcoded Cryptographic Keys in Code", .keys, .hints),
      .init("0214", "Hardcoded Cryptographic Keys in Files", .keys, .decides),
      .init("0215", "Sensitive Data Not Excluded From Backup", .backups, .decides),
      .init("0276", "Use of the iOS General Pasteboard", .store(.pasteboard), .hints),
      .init("0277", "Sensitive Data in the iOS General Pasteboard at Runtime", .store(.pasteboard), .decides),
      .init("0278", "Pasteboard Contents Not Cleared After Use", .store(.pasteboard), .hints),
      .init("0279", "Pasteboard Contents Not Expiring", .store(.pasteboard), .hints),
      .init("0280", "Pasteboard Contents Not Restricted to Local Device", .store(.pasteboard), .hints),
      .init(
        "0290", "Runtime Verification of Sensitive Content Exposure in Screenshots During App Backgrounding",
        .store(.snapshot), .decides),
      .init("0296", "Sensitive Data Exposure in Logs", .store(.log), .decides),
      .init("0297", "Sensitive Data Exposure Through Logging APIs", .store(.log), .hints),
      .init("0298", "Runtime Monitoring of Files Eligible for Backup", .backups, hooks),
      .init("0299", "Data Protection Classes for Files in Private Storage", .protectionClasses, .decides),
      .init("0300", "References to APIs for Storing Unencrypted Data in Private Storage", .appData, code),
      .init("0301", "Runtime Use of APIs for Storing Unencrypted Data in Private Storage", .appData, hooks),
      .init("0302", "Sensitive Data Unencrypted in Private Storage Files", .appData, .decides),
      .init(
        "0303", "References to APIs for Storing Unencrypted Data in Shared Storage", .sharedDocuments, code),
      .init(
        "0313", "References to APIs for Preventing Keyboard Caching of Text Fields", .store(.keyboard), code),
      .init(
        "0314", "Runtime Monitoring of Text Fields Eligible for Keyboard Caching", .store(.keyboard), .decides
      ),
      .init(
        "0388", "References to Sensitive Data Stored Unprotected in Shared App Group Containers", .appGroups,
        code),
    ]
  }()
}
