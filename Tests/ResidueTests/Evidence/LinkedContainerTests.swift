import Foundation
import ResidueKit
import Testing

@Suite struct LinkedContainerTests {
  private static let uuid = "00000000-1111-2222-3333-444444444444"
  private static let other = "99999999-1111-2222-3333-444444444444"
  private static let onDevice = "private/var/mobile/Containers"

  /// The gaps of a source with one real container and these links, packed in each way, with and without `--app`.
  private func gaps(container: String, links: [String]) throws -> Set<[String]> {
    let scratch = try Scratch()
    let file = LibarchiveWriter.Member(
      name: "\(container)/.com.apple.mobile_container_manager.metadata.plist",
      content: try binaryPlist(["MCMMetadataIdentifier": "com.example.bank"]))
    try scratch.write("source/\(file.name)", file.content)
    for link in links {
      let url = URL(fileURLWithPath: scratch["source/\(link)"])
      try FileManager.default.createDirectory(
        at: url.deletingLastPathComponent(), withIntermediateDirectories: true)
      try FileManager.default.createSymbolicLink(atPath: url.path, withDestinationPath: "elsewhere")
    }
    let members = [file] + links.map { LibarchiveWriter.Member(name: $0, symbolicLink: "elsewhere") }
    let archives = try ["zip", "pax"].map { try scratch.write($0, LibarchiveWriter($0).pack(members)) }
    var results: Set<[String]> = []
    for source in [scratch["source"]] + archives {
      for apps in [[], ["com.example.bank"]] {
        var scan = Scan(path: source)
        scan.options.apps = apps
        results.insert(try scan.run().coverage.gaps.map(\.path))
      }
    }
    return withExtendedLifetime(scratch) { results }
  }

  @Test(arguments: [
    ("bank", "second"), ("copies/bank", "copies/second"), ("copies/bank", "more/Second.xcappdata"),
  ])
  func aLinkAmongCopiedContainersIsAGap(container: String, link: String) throws {
    #expect(try gaps(container: container, links: [link]) == [[link + "/"]])
  }

  @Test(arguments: [
    "Data/Application/\(other)", "Data/Application/renamed", "Data/Application/\(other)/Library",
    "Shared/AppGroup/\(other)",
    "Shared/AppGroup", "Shared",
  ])
  func aLinkWhereADeviceKeepsContainersIsAGap(link: String) throws {
    let path = "\(Self.onDevice)/\(link)"
    #expect(
      try gaps(container: "\(Self.onDevice)/Data/Application/\(Self.uuid)", links: [path]) == [[path + "/"]])
  }

  @Test func theOrdinaryLinksOfADeviceAreNoGaps() throws {
    let container = "\(Self.onDevice)/Data/Application/\(Self.uuid)"
    let links = [
      "var", "tmp", "etc", "Library/Preferences", "usr/lib/libz.dylib",
      "System/Library/Frameworks/A.framework/Versions/Current",
      "private/var/db/timezone/localtime", "\(container)/Library/Preferences/com.apple.PeoplePicker.plist",
    ]
    #expect(try gaps(container: container, links: links) == [[]])
  }
}
