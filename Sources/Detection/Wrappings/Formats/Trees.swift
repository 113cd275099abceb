import ResidueFormats
import ResidueModel

/// What NSKeyedArchiver writes: a table of objects that refer to each other.
struct ArchivedObjects: Wrapping {
  private static let format: Format = .init("keyed archive")

  let recognitions: [Recognition] = [.tree { $0["$objects"] != nil }]

  func open(_ input: Wrapped, visit: (Layer) -> Void) -> Opened? {
    guard let tree = KeyedArchive.resolve(input.value) else { return nil }
    visit(Layer(Self.format, .value(tree)))
    return .whole
  }
}

/// `Buffer` and `[UInt8]` are encoded as lists of numbers, and JavaScript's typed arrays as maps of them.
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

  func open(_ input: Wrapped, visit: (Layer) -> Void) -> Opened? {
    let items = input.value.items ?? input.value.members?.map(\.value) ?? []
    guard items.count >= 8 || input.interest?.wantsShortValues == true,
      items.allSatisfy({ $0.int.map((-128...255).contains) == true })
    else { return nil }
    visit(
      Layer(.byteList, .value(.data(Bytes(items.map { UInt8(truncatingIfNeeded: $0.int ?? 0) }))), .guess))
    return .inPart
  }
}
