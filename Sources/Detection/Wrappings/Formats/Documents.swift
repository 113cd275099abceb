import ResidueFormats
import ResidueModel

/// Binary and XML property lists.
struct Plist: Wrapping {
  /// Inside other data its trailer has to be searched for, and this far is.
  private static let largestEmbedded: Int = 256 << 10

  let recognitions: [Recognition] = [
    .signature([PropertyList.binaryMagic], reach: .insideData), .document(startingWith: "<"),
  ]

  func isCertain(of head: Bytes) -> Bool { PropertyList.isPropertyList(head) }

  func open(_ input: Wrapped, visit: (Layer) -> Void) -> Opened? {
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

/// JSON and JSON Lines.
struct JSON: Wrapping {
  let recognitions: [Recognition] = [.document(startingWith: #"{[""#)]

  func open(_ input: Wrapped, visit: (Layer) -> Void) -> Opened? {
    openDocument(input, as: .json, visit: visit) { try JSONDocument.parseWhole($0) }
  }
}

struct XML: Wrapping {
  private static let format: Format = .init("xml")

  let recognitions: [Recognition] = [.document(startingWith: "<")]

  func open(_ input: Wrapped, visit: (Layer) -> Void) -> Opened? {
    guard !PropertyList.isPropertyList(input.bytes) else { return nil }
    return openDocument(input, as: Self.format, visit: visit) { try XMLTree.parse($0) }
  }
}

struct MultipartBody: Wrapping {
  let recognitions: [Recognition] = [.document(startingWith: "-"), .guess]

  func open(_ input: Wrapped, visit: (Layer) -> Void) -> Opened? {
    guard let parts = Multipart.parts(of: input.bytes) else { return nil }
    visit(Layer(Format("multipart"), .document(.map(parts)), .nameless, cost: input.bytes.count))
    return .whole
  }
}

/// CSV and its like, where the first line names the columns.
struct Table: Wrapping {
  private static let format: Format = .init("csv")

  let recognitions: [Recognition] = [.document(holding: .newline)]

  func open(_ input: Wrapped, visit: (Layer) -> Void) -> Opened? {
    guard let interest = input.interest, let (header, separator) = CSV.header(of: input.bytes),
      header.contains(where: interest.wantsColumn)
    else { return nil }
    return openDocument(input, as: Self.format, .nameless, visit: visit) { text in
      let rows = CSV.rows(of: text, separator: separator).dropFirst()
      guard !rows.isEmpty, rows.allSatisfy({ $0.count == header.count }) else { return nil }
      return .list(rows.map { row in .map(zip(header, row).map { Value.Member($0, .text($1)) }) })
    }
  }
}

/// `parse` returns nil for text that is not wholly in its format, and throws past a limit.
private func openDocument(
  _ input: Wrapped, as format: Format, _ traits: Layer.Traits = [], visit: (Layer) -> Void,
  parse: (Bytes) throws -> Value?
) -> Opened? {
  guard input.bytes.count <= Limits.parsedBytes else { return nil }
  do {
    guard let tree = try parse(input.bytes) else { return nil }
    visit(Layer(format, .document(tree), traits, cost: input.bytes.count))
    return .whole
  } catch {
    visit(.unreadable(.wording(error)))
    return .inPart
  }
}
