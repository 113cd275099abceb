import ResidueFormats
import ResidueModel

/// Binary and XML property lists.
struct Plist: Wrapping {
  /// The number of bytes that are searched for the trailer of a binary property list inside other data.
  private static let largestEmbedded: Int = 256 << 10

  let recognitions: [Recognition] = [
    .signature([PropertyList.binaryMagic], reach: .insideData), .document(startingWith: "<"),
  ]

  func isCertain(of head: Bytes) -> Bool { PropertyList.isPropertyList(head) }

  func open(_ input: WrappingInput, visit: (Layer) -> Void) -> WrappingOutcome? {
    guard input.host == nil else {
      let window = input.bytes.slice(upTo: Self.largestEmbedded)
      visit(Layer(.propertyList, .value(PropertyList.embedded(atStartOf: window)), cost: window.count / 16))
      return .inPart
    }
    guard hasSignature(input.bytes) || PropertyList.isPropertyList(input.bytes) else { return nil }
    let (tree, damage) = PropertyList.salvage(input.bytes)
    visit(Layer(.propertyList, .document(tree), cost: input.bytes.count, damage: damage))
    return damage == nil ? .whole : .inPart
  }
}

struct XML: Wrapping {
  private static let runs: LayerFormat = .init("xml", "joined runs")

  let recognitions: [Recognition] = [.document(startingWith: "<")]
  let streams: Bool = true

  func open(_ input: WrappingInput, visit: (Layer) -> Void) -> WrappingOutcome? {
    guard !PropertyList.isPropertyList(input.bytes) else { return nil }
    return WrappingOutcome(visit: visit) {
      try XMLTree.read(input.source) { parts, paragraphs, isOnePiece in
        for part in parts { visit(Layer(.xml, .part(part), isOnePiece ? [] : .inParts)) }
        guard !paragraphs.isEmpty else { return }
        visit(Layer(Self.runs, .text(paragraphs), [.nameless, .alternative], cost: paragraphs.count))
      }
    }
  }
}

/// An XML document or property list inside other text, such as after a banner or in a log.
struct XMLInText: Wrapping {
  private static let declaration: Bytes = "<?xml "

  let recognitions: [Recognition] = [.passage(holding: .colon, shortest: 48)]

  func open(_ input: WrappingInput, visit: (Layer) -> Void) -> WrappingOutcome? {
    var next = input.bytes.find(Self.declaration, from: 1)
    while let start = next, input.wantsMore {
      next = input.bytes.find(Self.declaration, from: start + 1)
      let text = input.bytes.slice(start..<(next ?? input.bytes.count))
      let document = text.slice(upTo: (text.lastIndex(of: ">") ?? 0) + 1)
      for wrapping in [Plist(), XML()] as [any Wrapping] {
        _ = wrapping.open(WrappingInput(bytes: document)) { layer in
          visit(
            Layer(
              layer.format, layer.content, layer.traits.union([.guess, .nameless]), cost: document.count,
              range: start..<start + document.count))
        }
      }
    }
    return .inPart
  }
}

struct MultipartBody: Wrapping {
  private static let format: LayerFormat = .init("multipart")

  let recognitions: [Recognition] = [.document(startingWith: "-"), .guess]
  let streams: Bool = true

  func open(_ input: WrappingInput, visit: (Layer) -> Void) -> WrappingOutcome? {
    guard let body = Multipart(head: input.bytes) else { return nil }
    return WrappingOutcome(visit: visit) {
      var members: [Value.Member] = []
      try body.read(input.source) { part in
        guard input.isStream else {
          members += part
          return
        }
        visit(Layer(Self.format, .value(.map(part)), [.nameless, .inParts]))
      }
      if !input.isStream {
        visit(Layer(Self.format, .document(.map(members)), .nameless, cost: input.bytes.count))
      }
      return true
    }
  }
}

/// CSV and similar delimited tables. Binary data is tried too, because one stray NUL makes a table look
/// binary.
struct DelimitedTable: Wrapping {
  let recognitions: [Recognition] = [.document(holding: .newline), .guess]
  let streams: Bool = true

  func open(_ input: WrappingInput, visit: (Layer) -> Void) -> WrappingOutcome? {
    guard let interest = input.interest, let table = CSV(head: input.bytes, wantsColumn: interest.wantsColumn)
    else { return nil }
    let source = input.source
    return WrappingOutcome(visit: visit) {
      try table.read(source) { visit(Layer(.csv, .part($0), .nameless)) }
    }
  }
}

/// MessagePack or CBOR.
struct MessagePackOrCBOR: Wrapping {
  let dialect: PackedDocument.Dialect

  /// The bytes that can start a list, a map or CBOR's self-describing tag. A short document may have no
  /// control character and so pass for text. Text that starts with one of these bytes is therefore tried too.
  private var starts: Bytes {
    Bytes(dialect == .cbor ? Array(0x81...0xBF) + [0xD9] : Array(0x81...0x9F) + Array(0xDC...0xDF))
  }

  var recognitions: [Recognition] { [.guess, .document(startingWith: starts)] }

  func isCertain(of head: Bytes) -> Bool { document(in: head) != nil }

  func open(_ input: WrappingInput, visit: (Layer) -> Void) -> WrappingOutcome? {
    guard let document = document(in: input.bytes) else { return nil }
    visit(
      Layer(
        LayerFormat(dialect.rawValue), .value(document.value), .guess, cost: input.bytes.count,
        damage: document.damage))
    return .inPart
  }

  private func document(in bytes: Bytes) -> PackedDocument? {
    guard bytes.count >= 6, (0x81...0xBF).contains(bytes[0]) || (0xD9...0xDF).contains(bytes[0]) else {
      return nil
    }
    return PackedDocument(bytes, as: dialect)
  }
}

/// BSON.
struct BinaryJSON: Wrapping {
  let recognitions: [Recognition] = [.guess]

  func isCertain(of head: Bytes) -> Bool { BSON.mayStart(head) && BSON(head) != nil }

  func open(_ input: WrappingInput, visit: (Layer) -> Void) -> WrappingOutcome? {
    guard BSON.mayStart(input.bytes), let document = BSON(input.bytes) else { return nil }
    visit(
      Layer(
        LayerFormat("bson"), .value(document.value), .guess, cost: input.bytes.count, damage: document.damage)
    )
    return document.damage == nil ? .whole : .inPart
  }
}

extension WrappingOutcome {
  /// Runs `read` and converts its result. `read` returns whether its layers contain all of the input, or nil
  /// if the input is not in its format. A thrown error is passed to `visit` as damage.
  init?(visit: (Layer) -> Void, read: () throws -> Bool?) {
    do {
      guard let isWhole = try read() else { return nil }
      self = isWhole ? .whole : .inPart
    } catch {
      visit(.unreadable(.sanitizing(error)))
      self = .inPart
    }
  }
}

/// Contacts in vCard format and events in iCalendar format.
struct CardsAndEvents: Wrapping {
  let recognitions: [Recognition] = [.document(startingWith: "B", holding: .newline)]

  func open(_ input: WrappingInput, visit: (Layer) -> Void) -> WrappingOutcome? {
    guard let tree = ContentLines.parse(input.bytes) else { return nil }
    let format = LayerFormat(input.bytes.hasPrefix("BEGIN:VCARD") ? "vcard" : "icalendar")
    visit(Layer(format, .document(tree), .nameless, cost: input.bytes.count))
    return .inPart
  }
}
