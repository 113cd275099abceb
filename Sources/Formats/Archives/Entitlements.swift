import ResidueModel

/// The entitlements that let an app share data: its app groups and Keychain access groups.
package struct Entitlements {
  package let appGroups: [String]
  /// The app's Keychain access groups, apart from the default group that its own id gives it.
  package let keychainGroups: [String]

  /// Reads an `.xcent` file, or a provisioning profile, whose signed envelope contains a plain XML plist.
  /// Fails if neither entitlement is present.
  package init?(profile bytes: Bytes) {
    var document = bytes
    if !PropertyList.isPropertyList(bytes) {
      guard let start = bytes.find("<plist"), let end = bytes.find("</plist>", from: start) else {
        return nil
      }
      document = bytes.slice(start..<end + 8)
    }
    let plist = PropertyList.salvage(document).value
    let entitlements = plist["Entitlements"] ?? plist
    let appGroups = entitlements["com.apple.security.application-groups"]?.items
    let keychainGroups = entitlements["keychain-access-groups"]?.items
    guard appGroups != nil || keychainGroups != nil else { return nil }
    self.appGroups = appGroups?.compactMap(\.string) ?? []
    self.keychainGroups = keychainGroups?.compactMap(\.string) ?? []
  }

  package init?(executable file: any ByteSource) throws(FormatError) {
    guard let plist = try MachO(file).entitlements() else { return nil }
    self.init(profile: plist)
  }
}
