import Foundation
import ResidueFormats
import ResidueModel
import Testing

/// Whatever the window's size, the parts of a document hold each value under the path that it has in the whole.
@Suite struct DocumentPartTests {
  private func leaves(of value: Value, at path: String = "", from first: Int = 0) -> [String] {
    switch value {
    case .map(let members): members.flatMap { leaves(of: $0.value, at: "\(path)/\($0.key.string)") }
    case .list(let items): items.enumerated().flatMap { leaves(of: $1, at: "\(path)[\($0 + first)]") }
    default: ["\(path) = \(value.string ?? "\(value)")"]
    }
  }

  private func leaves(of part: DocumentPart) -> [String] {
    let path = part.path.map { step in
      switch step {
      case .key(let key): "/\(key.string)"
      case .index(let index): "[\(index)]"
      }
    }
    return leaves(of: part.value, at: path.joined(), from: part.firstIndex)
  }

  private func tree(_ random: inout SeededRandom, depth: Int = 0) -> Any {
    switch random.int(depth == 0 ? 2..<4 : depth < 4 ? 0..<4 : 0..<2) {
    case 0: random.int(0..<1_000_000_000)
    case 1: random.text(random.int(0..<60), from: "ab \"\\{}[],:é")
    case 2: (0..<random.int(0..<7)).map { _ in tree(&random, depth: depth + 1) }
    default:
      (0..<random.int(0..<7)).reduce(into: [String: Any]()) { $0["k\($1)"] = tree(&random, depth: depth + 1) }
    }
  }

  private func readJSON(_ text: Bytes, window: Int? = nil) throws -> (leaves: [String], isWhole: Bool) {
    var found: [String] = []
    let isWhole = try JSONStream.read(MemorySource(text), windowSize: window) { found += leaves(of: $0) }
    return (found, isWhole)
  }

  @Test func json() throws {
    var random = SeededRandom(1)
    for round in 0..<80 {
      let options: JSONSerialization.WritingOptions =
        round % 2 == 0 ? .sortedKeys : [.sortedKeys, .prettyPrinted]
      let text = Bytes(try JSONSerialization.data(withJSONObject: tree(&random), options: options))
      let read = try readJSON(text, window: random.int(4..<200))
      #expect(read.isWhole, "round \(round)")
      #expect(read.leaves == leaves(of: JSONDocument.parse(text).value), "round \(round)")
      if round < 4 { try expectSurvivesDamage("in-parts", sample: Bytes(joining: ["\u{10}", text])) }
    }
  }

  @Test func aTornLineCostsNoOther() throws {
    let line = #"{"name":"pin","values":[1,"two"]}"#
    for length in 0..<line.count {
      for window in [nil, 50] {
        let read = try readJSON(
          Bytes(utf8: #"{"a":1}\#n\#(line.prefix(length))\#n{"z":"end"}\#n"#), window: window)
        #expect(read.leaves.first == "[0]/a = integer(1)", "\(length)")
        #expect(read.leaves.last?.hasSuffix("/z = end") == true, "\(length)")
        #expect(read.isWhole == (length == 0))
      }
    }
  }

  @Test func xml() throws {
    let items = (0..<40).map {
      #"<item n="\#($0)"><!-- c --><k>a&amp;\#($0)</k><v><![CDATA[<\#($0)>]]></v></item>"#
    }
    let text = Bytes(
      utf8: "<?xml version=\"1.0\"?><root><list>\(items.joined())</list><last>end</last></root>")
    func read(_ text: Bytes, window: Int?) throws -> (leaves: [String], isWhole: Bool?) {
      var found: [String] = []
      let isWhole = try XMLTree.read(MemorySource(text), windowSize: window) { parts, _, _ in
        found += parts.flatMap(leaves(of:))
      }
      return (found.sorted(), isWhole)
    }
    let whole = try read(text, window: nil)
    #expect(whole.leaves.contains("/root/list/item/k = a&39"))
    #expect(whole.isWhole == true)
    for window in stride(from: 80, to: 400, by: 13) {
      #expect(try read(text, window: window) == whole, "\(window)")
    }
    let torn = try read(text.slice(upTo: text.count - 15), window: nil)
    #expect(torn.isWhole == false)
    #expect(torn.leaves.contains("/root/list/item/v = <39>"))
    #expect(try read("<html><p>one</p><p>two", window: nil).isWhole == nil)
    try expectSurvivesDamage("in-parts", sample: Bytes(joining: ["\u{40}", text]))
  }

  @Test func anApostropheAtTheStartOfARowIsNoQuote() throws {
    let text = Bytes(utf8: "a,b\n" + (0..<30).map { "'\($0)s,\"x,y\"\n" }.joined())
    let expected = (0..<30).flatMap { ["[\($0)]/a = '\($0)s", "[\($0)]/b = x,y"] }
    for window in [nil, 17, 64] {
      var found: [String] = []
      _ = try #require(CSV(head: text)).read(MemorySource(text), windowSize: window) {
        found += leaves(of: $0)
      }
      #expect(found == expected, "\(window ?? 0)")
    }
  }

  @Test func theEscapesInAPDFStringAreDecoded() {
    #expect(PDFText.of(contentStream: #"BT (pin\t48\062\nnext \(a\)) Tj ET"#) == "pin\t482\nnext (a)\n")
  }

  @Test func csv() throws {
    let text = Bytes(utf8: "a,b\n" + (0..<30).map { "\($0),\"x,\n\"\"\($0)\"\"\"\n" }.joined() + "30")
    let expected = (0..<30).flatMap { ["[\($0)]/a = \($0)", "[\($0)]/b = x,\n\"\($0)\""] } + ["[30]/a = 30"]
    for window in [nil, 5, 17, 64] {
      var found: [String] = []
      let isWhole = try #require(CSV(head: text)).read(MemorySource(text), windowSize: window) { part in
        found += leaves(of: part)
      }
      #expect(found == expected, "\(window ?? 0)")
      #expect(isWhole == false, "\(window ?? 0)")
    }
    try expectSurvivesDamage("in-parts", sample: Bytes(joining: ["\u{8}", text]))
  }

  @Test(arguments: [
    "lzma.compress(v * 2000, preset=0)", "bz2.compress(v * 2000, 1)", "piped('brotli -q 1', v * 2000)",
  ])
  func aStreamWithoutAnIndexIsReadInAnyOrder(expression: String) throws {
    var random = SeededRandom(2)
    let block = random.bytes(1500)
    let packed = MemorySource(try python([expression], onBytes: block)[0])
    let source = RestartingSource { () -> any StreamDecoder in
      expression.contains("brotli") ? BrotliDecoder(packed) : Decompressor(packed)
    }
    #expect(source.measure(limit: .max) == (3_000_000, .complete))
    for copy in [1999, 3, 699, 0] { #expect(try source.read(at: copy * 1500, upTo: 1500) == block) }
    if expression.contains("brotli") { try expectSurvivesDamage("brotli", sample: packed.bytes, rounds: 10) }
  }
}
