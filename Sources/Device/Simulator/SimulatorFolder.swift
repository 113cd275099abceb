import ResidueFormats
import ResidueModel
import ResiduePlatform

/// A Simulator's data folder, which can be read while it is shut down and simctl refuses to answer.
struct SimulatorFolder {
  private static let metadataName: Bytes = ".com.apple.mobile_container_manager.metadata.plist"

  let path: String

  /// Those in a folder below `Containers`.
  func containers(in place: String) -> [(id: String, path: String)] {
    let top = "\(path)/Containers/\(place)"
    guard let folder = try? OpenFolder(path: top) else { return [] }
    return ((try? folder.entries()) ?? []).compactMap { name, _ in
      let metadata = try? folder.folder(name).file(Self.metadataName).readAll()
      return metadata.flatMap { PropertyList.salvage($0).value["MCMMetadataIdentifier"]?.string }.map {
        ($0, "\(top)/\(name.string)")
      }
    }
  }

  func bundle(of app: String) -> String? {
    func children(of path: String) -> [String] {
      ((try? OpenFolder(path: path).entries()) ?? []).map { "\(path)/\($0.name.string)" }
    }
    return children(of: path + "/Containers/Bundle/Application").flatMap(children).first { bundle in
      let info = try? OpenFolder(path: bundle).file("Info.plist").readAll()
      return info.flatMap { PropertyList.salvage($0).value["CFBundleIdentifier"]?.string } == app
    }
  }

  /// As ``Simulator/containers(_:of:)``. Nil if the app is not installed.
  func containers(_ kind: String, of app: String) -> [(id: String, path: String)]? {
    guard let bundle = bundle(of: app) else { return nil }
    guard kind == "groups" else {
      return kind == "app" ? [(app, bundle)] : containers(in: "Data/Application").filter { $0.id == app }
    }
    // Without its entitlements, any group but Apple's may be the app's.
    let entitled = (try? OpenFolder(path: bundle)).flatMap(Self.entitlements)?.appGroups
    return containers(in: "Shared/AppGroup").filter {
      entitled?.contains($0.id) ?? !$0.id.contains("com.apple.")
    }
  }

  static func entitlements(of bundle: OpenFolder) -> Entitlements? {
    let info = (try? bundle.file("Info.plist").readAll()).map { PropertyList.salvage($0).value }
    return info?["CFBundleExecutable"]?.bytes.flatMap { try? Entitlements(executable: bundle.file($0)) }
  }
}
