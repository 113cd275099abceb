// swift-tools-version: 6.0
import PackageDescription

/// Module names carry a prefix so that they cannot collide with those of a package that imports ours.
func module(_ folder: String, _ dependencies: [Target.Dependency] = []) -> Target {
  .target(name: "Residue\(folder)", dependencies: dependencies, path: "Sources/\(folder)")
}

func system(_ name: String, _ pkgConfig: String, apt: String, brew: String) -> Target {
  .systemLibrary(
    name: name, path: "Sources/System/\(name)", pkgConfig: pkgConfig,
    providers: [.apt([apt]), .brew([brew])])
}

let systemLibraries: [Target] = [
  system("CArchive", "libarchive", apt: "libarchive-dev", brew: "libarchive"),
  system("CCrypto", "libcrypto", apt: "libssl-dev", brew: "openssl@3"),
  system("CPCRE2", "libpcre2-8", apt: "libpcre2-dev", brew: "pcre2"),
  system("CPlist", "libplist-2.0", apt: "libplist-dev", brew: "libplist"),
  system("CSnappy", "snappy", apt: "libsnappy-dev", brew: "snappy"),
  system("CSQLite", "sqlite3", apt: "libsqlite3-dev", brew: "sqlite"),
  system("CVectorscan", "libhs", apt: "libvectorscan-dev", brew: "vectorscan"),
  system("CZlib", "zlib", apt: "zlib1g-dev", brew: "zlib"),
]

let modules: [Target] = [
  module("Model"),
  module("Formats", ["ResidueModel", "CCrypto", "CSnappy", "CZlib"]),
  module("Carvers", ["ResidueModel", "ResidueFormats"]),
]

let tests: [Target] = [
  .target(
    name: "ParserHarness", dependencies: ["ResidueFormats", "ResidueCarvers"], path: "Tests/ParserHarness"),
  .testTarget(name: "ResidueTests", dependencies: ["ParserHarness", "CPlist", "CSQLite"]),
]

let package = Package(
  name: "residue",
  platforms: [.macOS(.v13)],
  targets: systemLibraries + modules + tests,
  swiftLanguageModes: [.v6]
)
