import CMobileDevice
import ResidueModel

/// How much of an app's container iOS hands over.
package enum ContainerScope: String {
  /// All of it, for a development-signed app.
  case container
  /// Its Documents folder, for an app that shares files.
  case documents
}

/// An app, as the device's installation proxy describes it.
package struct InstalledApp {
  private static let attributes: [String] = [
    "CFBundleIdentifier", "CFBundleDisplayName", "CFBundleName", "CFBundleShortVersionString",
    "CFBundleExecutable", "ApplicationType", "Entitlements", "UIFileSharingEnabled",
  ]

  package let id: String
  package let name: String
  package let version: String
  package let isSystem: Bool
  /// Nil when only a backup can show the app's data.
  package let scope: ContainerScope?
  /// App groups have containers of their own, which iOS does not hand over.
  package let groups: [String]
  let executable: String

  private init?(_ value: Value) {
    guard let id = value["CFBundleIdentifier"]?.string else { return nil }
    let entitlements = value["Entitlements"]
    // Info.plist files spell this flag as a boolean or as text.
    let sharesFiles = [.bool(true), .string("YES"), .string("true")].contains(value["UIFileSharingEnabled"])
    self.id = id
    name = (value["CFBundleDisplayName"] ?? value["CFBundleName"])?.string ?? ""
    version = value["CFBundleShortVersionString"]?.string ?? ""
    isSystem = value["ApplicationType"]?.string != "User"
    scope = entitlements?["get-task-allow"]?.bool == true ? .container : sharesFiles ? .documents : nil
    groups = entitlements?["com.apple.security.application-groups"]?.items?.compactMap(\.string) ?? []
    executable = value["CFBundleExecutable"]?.string ?? name
  }

  /// Apple's included, sorted by id.
  package static func all(on device: Device) throws -> [InstalledApp] {
    let client = try Lockdown(device).connect(to: INSTPROXY_SERVICE_NAME, with: instproxy_client_new)
    defer { instproxy_client_free(client) }
    let (options, names) = (plist_new_dict(), plist_new_array())
    defer { plist_free(options) }
    for attribute in attributes { plist_array_append_item(names, plist_new_string(attribute)) }
    plist_dict_set_item(options, "ReturnAttributes", names)
    plist_dict_set_item(options, "ApplicationType", plist_new_string("Any"))
    var result: plist_t?
    let status = instproxy_browse(client, options, &result)
    guard status == INSTPROXY_E_SUCCESS, let apps = Value(taking: result)?.items else {
      throw DeviceError.notResponding(to: "the request for its apps", code: status.rawValue)
    }
    return apps.compactMap(InstalledApp.init).sorted { $0.id < $1.id }
  }
}
