internal import COptional
import ResidueModel

/// How much of an app's container iOS lets a computer read.
package enum ContainerScope: String {
  /// The whole container, for a development-signed app.
  case container
  /// Only the Documents folder, for an app that sets `UIFileSharingEnabled`.
  case documents
}

/// An app, as the device's installation proxy describes it.
package struct InstalledApp {
  private struct Query: Encodable {
    let type: String = "Any"
    let attributes: [String] = [
      "CFBundleIdentifier", "CFBundleDisplayName", "CFBundleName", "CFBundleShortVersionString",
      "CFBundleExecutable", "ApplicationType", "Entitlements", "UIFileSharingEnabled",
    ]

    enum CodingKeys: String, CodingKey {
      case type = "ApplicationType"
      case attributes = "ReturnAttributes"
    }
  }

  package let id: String
  package let name: String
  package let version: String
  package let isSystem: Bool
  /// How much of the container can be copied. Nil if the app's data can be reached only through a backup.
  package let scope: ContainerScope?
  /// The ids of the app's groups. Their containers cannot be copied from a device, except through a backup.
  package let groups: [String]
  let executable: String

  private init?(_ value: Value) {
    guard let id = value["CFBundleIdentifier"]?.string else { return nil }
    let entitlements = value["Entitlements"]
    // An Info.plist may give this flag as a boolean or as a string.
    let sharesFiles = [.bool(true), .string("YES"), .string("true")].contains(value["UIFileSharingEnabled"])
    self.id = id
    name = (value["CFBundleDisplayName"] ?? value["CFBundleName"])?.string ?? ""
    version = value["CFBundleShortVersionString"]?.string ?? ""
    isSystem = value["ApplicationType"]?.string != "User"
    scope = entitlements?["get-task-allow"]?.bool == true ? .container : sharesFiles ? .documents : nil
    groups = entitlements?["com.apple.security.application-groups"]?.items?.compactMap(\.string) ?? []
    executable = value["CFBundleExecutable"]?.string ?? name
  }

  /// Returns all the apps on the device, including Apple's, sorted by bundle id.
  package static func all(on device: Device) throws -> [InstalledApp] {
    let library = device.library
    let client = try Lockdown(device).connect(
      to: "com.apple.mobile.installation_proxy", with: library.instproxy_client_new)
    defer { _ = library.instproxy_client_free(client) }
    let query = try library.node(for: Query())
    defer { library.plist_free(query) }
    var result: UnsafeMutableRawPointer?
    let status = library.instproxy_browse(client, query, &result)
    guard status == 0, let apps = library.value(taking: result)?.items else {
      throw DeviceError.notResponding(to: "the request for its apps", code: status)
    }
    return apps.compactMap(InstalledApp.init).sorted { $0.id < $1.id }
  }
}
