import ResidueFormats
import ResidueModel

extension ParserTarget {
  static let systemStores: [ParserTarget] = [
    // Cookies, lexicons, window state and logs are claimed by their first bytes, whatever the name.
    ParserTarget("system-stores") { input in
      let end = input.find(separator) ?? input.count
      let (file, companion) = (input.slice(upTo: end).detached, input.slice(from: end + separator.count))
      let name = file.hasPrefix(WindowState.magic) ? "data.data" : "store.dat"
      _ = Carving(name, among: [name: file, "windows.plist": companion])
    },
    ParserTarget("preferences", path: "Library/Preferences/app.plist"),
    ParserTarget("web-cache", path: "NetworkCache/Version 16/Records/A/Resource/B"),
  ]
}
