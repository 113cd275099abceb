import ResidueModel
import Testing

@testable import ResidueKit

@Suite struct SourcePathTests {
  @Test(arguments: [
    ("GET https://api.example.com/v1/me", [1]), ("POST https://api.example.com/v1/users/48213/cards", [2]),
    ("GET https://api.example.com/v1/profile?full=1", [3]), ("https://news.example.com/subscribe", [4]),
    ("GET https://api.example.com/subscribe", []), ("GET https://api.example.com/v1/me/photo", []),
    ("GET https://api.example.com/v1/wishlist", []),
  ])
  func aRequestIsFoundByTheEndOfItsPath(request: String, lines: [Int]) throws {
    let code = #"""
      case .me: return "/v1/me"
      case .cards(let id): return "\(base)/users/\(id)/cards"
      let profile = base.appendingPathComponent("profile")
      let news = URL(string: "https://news.example.com/subscribe")
      let title = "wishlist"
      """#
    let scratch = try Scratch()
    try scratch.write("code/API.swift", text: code)
    #expect(try RequestPaths(SourceIndex(folder: scratch["code"])).literals(of: request).map(\.line) == lines)
  }
}
