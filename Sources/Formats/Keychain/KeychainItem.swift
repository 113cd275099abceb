import ResidueModel

/// One password, key or certificate in a Keychain.
package struct KeychainItem: Sendable {
  /// The `kSecAttrAccessible` setting, which says when an item can be read. Raw values are keybag class
  /// numbers.
  package enum Accessibility: Int, CaseIterable, Sendable {
    case whenUnlocked = 6
    case afterFirstUnlock, always
    case whenUnlockedThisDeviceOnly, afterFirstUnlockThisDeviceOnly, alwaysThisDeviceOnly
    case whenPasscodeSetThisDeviceOnly

    private static let codes: [Bytes] = ["ak", "ck", "dk", "aku", "cku", "dku", "akpu"]

    /// Parses the short code in a `pdmn` or `prot` attribute, such as `ak` for `whenUnlocked`.
    init?(code: Bytes?) {
      guard let position = code.flatMap(Self.codes.firstIndex) else { return nil }
      self = Self.allCases[position]
    }

    /// The name of the Security framework's constant, such as `kSecAttrAccessibleWhenUnlocked`.
    package var name: String {
      "kSecAttrAccessible" + "\(self)".prefix(1).uppercased() + "\(self)".dropFirst()
    }

    package var isAlways: Bool { self == .always || self == .alwaysThisDeviceOnly }
    package var staysOnDevice: Bool { rawValue >= Self.whenUnlockedThisDeviceOnly.rawValue }
  }

  /// The tables of a Keychain database, each with the name that reports use for its items.
  static let kinds: [(table: Bytes, name: String)] = [
    ("genp", "password"), ("inet", "internet password"), ("keys", "key"), ("cert", "certificate"),
  ]

  package let kind: String
  package var accessGroup: String
  /// The service of a password, the server of an internet password, or the application tag of a key. Empty if
  /// the app set none, or if the item could not be decrypted.
  package var service: Bytes
  package var account: Bytes
  /// The item's data, or nil if it could not be read, as when only the device can decrypt it.
  package var secret: Bytes?
  package var accessibility: Accessibility?
  /// The authentication that the user must pass to read the item, such as "biometry" or "passcode".
  package var accessControl: [String]
  package var syncs: Bool
  package var isInSecureEnclave: Bool
  /// Whether an export lists this key without its bytes. That suggests a Secure Enclave key, since those
  /// cannot be exported and an export may not label them.
  package var mayBeInSecureEnclave: Bool = false
  /// Whether the item is a certificate or a public key.
  package let isPublic: Bool
  /// Whether the item only records a deletion, for syncing to other devices.
  let isTombstone: Bool

  /// Creates an item from attributes that have the Security framework's short names, such as `agrp` and
  /// `svce`.
  init(table: Bytes, attributes: Value) {
    func flag(_ key: Bytes) -> Bool {
      attributes[key].map { $0.int == 1 || $0.bool == true || $0.bytes == "1" } ?? false
    }
    func first(of keys: Bytes...) -> Value? {
      keys.lazy.compactMap { attributes[$0] }.first { $0.bytes?.isEmpty == false || $0.members != nil }
    }
    kind = Self.kinds.first { $0.table == table }?.name ?? "item"
    accessGroup = attributes["agrp"]?.bytes?.untilNul.slice(upTo: 255).string ?? ""
    service = first(of: "svce", "srvr", "atag")?.bytes ?? Bytes()
    account = attributes["acct"]?.bytes ?? Bytes()
    secret = attributes["v_Data"]?.bytes
    let control = first(of: "SecAccessControl", "accc").flatMap {
      $0.bytes.map { try? DER.value(of: $0) } ?? $0
    }
    accessibility =
      Accessibility(code: control?["prot"]?.bytes) ?? Accessibility(code: attributes["pdmn"]?.bytes)
    accessControl = control.map(Self.constraints) ?? []
    syncs = flag("sync")
    isInSecureEnclave = attributes["tkid"]?.bytes?.find("setoken") != nil
    isPublic = table == "cert" || attributes["kcls"].map { $0.int == 0 || $0.bytes == "0" } == true
    isTombstone = flag("tomb")
  }

  /// Splits an access group into its ten-character team id and the rest: `ABCDE12345.com.example.bank` gives
  /// `ABCDE12345` and `com.example.bank`. The system's own groups have no team id.
  package static func split(accessGroup group: String) -> (team: String?, name: String) {
    let team = group.utf8.prefix { $0.isUpper || $0.isDigit }
    guard team.count == 10, group.utf8.dropFirst(10).first?.is(".") == true else { return (nil, group) }
    return (String(group.prefix(10)), String(group.dropFirst(11)))
  }

  private static func constraints(in control: Value) -> [String] {
    let names: [Bytes: String] = [
      "cpo": "user presence", "cup": "passcode", "cbio": "biometry", "prp": "application password",
    ]
    let found = (control.members ?? []).flatMap {
      (names[$0.key].map { [$0] } ?? []) + constraints(in: $0.value)
    }
    return Set(found).sorted()
  }
}
