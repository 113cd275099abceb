import ResidueFormats
import ResidueModel

/// An `NSKeyedArchiver` archive. Its table of objects that refer to each other is resolved into a tree.
struct ArchivedObjects: Wrapping {
  private static let format: LayerFormat = .init("keyed archive")

  let recognitions: [Recognition] = [.tree { $0["$objects"] != nil }]

  func open(_ input: WrappingInput, visit: (Layer) -> Void) -> WrappingOutcome? {
    guard let tree = KeyedArchive.resolve(input.value) else { return nil }
    visit(Layer(Self.format, .value(tree)))
    return .whole
  }
}

/// Bytes stored as numbers: a list, as `Buffer` and `[UInt8]` are encoded, or a map with the keys `"0"`,
/// `"1"` and so on, as JavaScript's typed arrays are.
struct ByteList: Wrapping {
  let recognitions: [Recognition] = [
    .tree { tree in
      switch tree {
      case .list(let items): items.count >= 4 && items[0].int != nil
      case .map(let members): members.count >= 4 && members[0].key == "0"
      default: false
      }
    }
  ]

  func open(_ input: WrappingInput, visit: (Layer) -> Void) -> WrappingOutcome? {
    let items = input.value.items ?? input.value.members?.map(\.value) ?? []
    guard items.count >= 8 || input.interest?.wantsShortValues == true,
      items.allSatisfy({ $0.int.map((-128...255).contains) == true })
    else { return nil }
    visit(
      Layer(.byteList, .value(.data(Bytes(items.map { UInt8(truncatingIfNeeded: $0.int ?? 0) }))), .guess))
    return .inPart
  }
}

/// A table stored as a list of column names and a list for each row. The names are either in the first list
/// or under the key `columns`.
///
/// For example, `[["user", "password"], ["jo", "Fake-Horse"]]` becomes
/// `[{"user": "jo", "password": "Fake-Horse"}]`. A table is converted only if a column's name affects what is
/// found, as `password` does, or the tester has marked it.
struct NamedRows: Wrapping {
  private static let format: LayerFormat = .init("table")

  let recognitions: [Recognition] = [.tree { Self.table(in: $0) != nil }]

  private static func table(in tree: Value) -> (names: [Value], rows: ArraySlice<Value>)? {
    if let items = tree.items {
      guard items.count >= 2, let names = items[0].items, names.first?.bytes != nil else { return nil }
      return (names, items.dropFirst())
    }
    guard let members = tree.members, members.count <= 8, let names = tree["columns"]?.items else {
      return nil
    }
    return members.lazy.compactMap(\.value.items).first { $0.first?.items != nil }.map { (names, $0[...]) }
  }

  func open(_ input: WrappingInput, visit: (Layer) -> Void) -> WrappingOutcome? {
    guard let interest = input.interest, let (header, rows) = Self.table(in: input.value),
      case let names = header.compactMap(\.asName),
      names.count == header.count, names.contains(where: interest.wantsColumn),
      rows.allSatisfy({ $0.items?.count == names.count }),
      // A list of pairs, such as `[["pin", "4821"], ["user", "jo"]]`, looks like a table too. A digit in the
      // first row suggests that the row holds a value and is no header.
      input.value.members != nil || names.allSatisfy({ !$0.contains(where: \.isDigit) })
    else { return nil }
    let records = rows.map { Value.map(zip(names, $0.items ?? []).map(Value.Member.init)) }
    visit(Layer(Self.format, .value(.list(records)), .nameless))
    return .inPart
  }
}

/// Foundation's `Decimal`, which a property list or a keyed archive stores as a mantissa and an exponent.
struct DecimalNumber: Wrapping {
  let recognitions: [Recognition] = [
    .tree { tree in
      tree.members.map { (5...8).contains($0.count) && $0.contains { $0.key.hasSuffix("mantissa") } } == true
    }
  ]

  func open(_ input: WrappingInput, visit: (Layer) -> Void) -> WrappingOutcome? {
    let words = input.value["mantissa"]?.items?.compactMap(\.int).reversed().reduce(0.0) {
      $0 * 65536 + Double($1)
    }
    let bytes = input.value["NS.mantissa"]?.bytes?.slice(upTo: 16).reversed().reduce(0.0) {
      $0 * 256 + Double($1)
    }
    guard let mantissa = (words ?? bytes).flatMap({ Int64(exactly: $0) }),
      let exponent = (input.value["exponent"] ?? input.value["NS.exponent"])?.int,
      let number = Double("\(mantissa)e\(exponent)")
    else { return nil }
    visit(
      Layer(
        LayerFormat("decimal"), .value(Int64(exactly: number).map(Value.integer) ?? .real(number)), .nameless)
    )
    return .inPart
  }
}
