// swift-tools-version: 6.0
import PackageDescription

// Your own package would name residue's git URL here, as `RESIDUE_GIT_URL` lets CI do.
let residue: Package.Dependency =
  Context.environment["RESIDUE_GIT_URL"].map { .package(url: $0, from: "1.0.0") }
  ?? .package(name: "residue", path: "../..")

let package = Package(
  name: "NotesCarver",
  platforms: [.macOS(.v13)],
  dependencies: [residue],
  targets: [
    .target(name: "NotesCarver", dependencies: [.product(name: "ResidueKit", package: "residue")]),
    .executableTarget(
      name: "residue-notes",
      dependencies: ["NotesCarver", .product(name: "ResidueCommand", package: "residue")]),
    .testTarget(name: "NotesCarverTests", dependencies: ["NotesCarver"]),
  ]
)
