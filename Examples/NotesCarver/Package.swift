// swift-tools-version: 6.0
import PackageDescription

// Your own package would give residue's git URL here. CI tests that case by setting `RESIDUE_GIT_URL`.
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
