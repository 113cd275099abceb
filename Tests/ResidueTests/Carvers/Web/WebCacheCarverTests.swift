import ParserHarness
import ResidueModel
import Testing

extension StoreLayout {
  fileprivate func persisted(_ strings: String...) -> StoreLayout {
    strings.reduce(self) { layout, string in
      let start = layout.little(string.utf16.count)
      return string.allSatisfy(\.isASCII) ? start.big(1, size: 1).text(string) : start.zeros(1).utf16(string)
    }
  }
}

@Suite struct WebCacheCarverTests {
  private static let url = "https://kim:hunter2@bank.example/me?token=abc#part"
  private static let response = StoreLayout().zeros(1).persisted(url, "text/html").zeros(8).little(-1)
    .persisted("OK", "HTTP/1.1").little(2, size: 8).persisted(
      "X-Name", "Ким", "Vary", "Origin, Authorization"
    )
    .text("certificates").little(1, size: 8).persisted("Authorization", "Bearer abc").zeros(22).bytes
  private let path = "Library/Caches/WebKit/NetworkCache/Version 16/Records/AB/Resource/CD"

  private func record(header: Bytes = response, isInline: Bool = true) -> Bytes {
    StoreLayout().little(16).persisted("bank.example", "Resource", Self.url).little(-1).zeros(68)
      .little(header.count, size: 8).zeros(20).little(5, size: 8).little(isInline ? 1 : 0, size: 1).zeros(20)
      .raw(header).text(isInline ? "hello" : "").bytes
  }

  @Test func readsAResponse() throws {
    let carving = Carving(path, record())
    let fields = try #require(carving.records.first).fields
    #expect(carving.contents(ofField: "URL") == [Self.url])
    #expect(carving.contents(ofField: "response body") == ["hello"])
    #expect(fields.first { $0.name == "response headers" }?.value["X-Name"]?.string == "Ким")
    #expect(fields.first { $0.name == "request headers" }?.value["Authorization"]?.string == "Bearer abc")
    #expect(carving.contents(ofField: "metadata").joined().contains("certificates"))
    #expect(carving.sink.inventory.map(\.name) == ["bank.example"])
    #expect(carving.sink.damage.isEmpty)
    try expectSurvivesDamage("web-cache", sample: record())
  }

  @Test func thePlaceHoldsNoCredentials() throws {
    let place = try #require(Carving(path, record()).records.first.map { $0.label + $0.identity }).joined()
    #expect(place.contains("bank.example/me"))
    #expect(!place.contains("hunter2"))
    #expect(!place.contains("abc"))
  }

  @Test func readsALargeBodyFromItsBlob() {
    let carving = Carving(path, among: [path: record(isInline: false), path + "-blob": "hello"])
    #expect(carving.contents(ofField: "response body") == ["hello"])
    #expect(carving.sink.damage.isEmpty)
  }

  @Test func aMissingOrCutOffBodyIsAGap() {
    for file in [record(isInline: false), record().slice(upTo: record().count - 2)] {
      let carving = Carving(path, file)
      #expect(carving.contents(ofField: "URL") == [Self.url])
      #expect(carving.sink.damage.count == 1)
    }
  }

  @Test func aHeaderOfUnknownLayoutStaysLiveContent() {
    let carving = Carving(path, record(header: "new layout"))
    #expect(carving.contents(ofField: "metadata").contains("new layout"))
    #expect(carving.sink.damage.isEmpty)
  }

  @Test func aResponseWhoseHeadersCannotBeNamedIsAGap() {
    let otherLayout = Bytes(joining: ["\u{1}", Self.response])
    for header in [otherLayout, Self.response.slice(upTo: Self.url.utf8.count + 20)] {
      let carving = Carving(path, record(header: header))
      #expect(carving.contents(ofField: "response body") == ["hello"])
      #expect(carving.sink.damage.count == 1)
    }
  }

  @Test func aBlobWithoutItsRecordIsARemnant() {
    #expect(Carving(path + "-blob", "hello").records.map(\.state) == [.remnant])
  }
}
