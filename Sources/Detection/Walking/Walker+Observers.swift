import ResidueFormats
import ResidueModel

/// Lets a caller see what the walk sees, for the commands that show data and not findings.
extension Walker {
  package enum Observer {
    /// Called with each text and data value before it is decoded. The key search tries these as keys.
    case values((Bytes, _ keyPath: () -> [Step]) -> Void)
    /// Called with each value that could be decoded no further. `show` prints these.
    case leaves((Leaf) -> Void)
    /// Called with the leaves, and also with each URL and picture before it is taken apart. `extract` shows these.
    case leavesAndStoredForms((Leaf) -> Void)
    /// Called with each match and each sample of a column, while the walk still stands there.
    case scenes((Scene) -> Void)

    /// The least that the walk has to look for, so that this sees all that it is meant to.
    package var focus: Focus {
      switch self {
      case .leaves, .leavesAndStoredForms: .nothing
      case .values: .rules
      case .scenes: .columns
      }
    }
  }

  package var observer: Observer? {
    get { position.observer }
    set { position.observer = newValue }
  }

  package struct Leaf {
    package let value: Value
    /// Counts the records of the walk from one; nil outside any.
    package let record: Int?
    /// The steps from the file to its record, and from there to the value.
    package let label: [Step]
    package let keyPath: [Step]
    /// Its key or column, if it has one.
    package let name: String?
    package let trail: [String]
    package let state: DataState
    /// Whether it is the whole of a field that is ``Field/isMetadata``.
    package let isMetadata: Bool
    package let isLog: Bool
    /// The record that it lies in.
    package let source: Record?
    /// Whether it is a value that the walk is about to decode, and so no leaf in the strict sense.
    package var isStoredForm: Bool = false
  }

  /// Where a match was made.
  package struct Scene {
    package let sighting: Sighting
    /// As in ``Leaf``.
    package let record: Int?
    /// The steps from the record to the value, with each list's index or key, which a column's match lacks.
    package let way: [Step]
    /// The running text that it lies in, and where.
    package let passage: Passage?
  }

  @inline(__always)
  func observe(_ bytes: Bytes) {
    if case .values(let observe) = position.observer { observe(bytes) { locator.keyPath } }
    if case .leavesAndStoredForms(let observe) = position.observer { storedForm(of: bytes).map(observe) }
  }

  @inline(__always)
  func observe(leaf value: @autoclosure () -> Value, _ context: Context) {
    switch position.observer {
    case .leaves(let observe), .leavesAndStoredForms(let observe):
      if context.isCounted { leaf(value(), context).map(observe) }
    default: break
    }
  }

  /// The parameters of a URL do not say where it leads, and a picture has no leaves at all.
  private func storedForm(of bytes: Bytes) -> Leaf? {
    let isURL =
      bytes.count <= 8192 && bytes.first?.isLetter == true && bytes.slice(upTo: 40).find("://") != nil
      && !bytes.contains { $0 <= 0x20 }
    guard isURL || FileType.isPicture(bytes), position.searchedName == nil else { return nil }
    let mode = SearchMode(isRemnant: position.record?.state == .remnant)
    var leaf = leaf(isURL ? .text(bytes) : .data(bytes), Context(mode))
    leaf?.isStoredForm = true
    return leaf
  }

  private func leaf(_ value: Value, _ context: Context) -> Leaf? {
    // Random text decodes to noise as base64, and noise is no value.
    if context.isGuess, context.depth > 0, !position.isDirectlyInside(.protobuf), let bytes = value.bytes,
      bytes.count < 4 || value == .data(bytes)
    {
      return nil
    }
    let steps = locator.keyPath
    let field = position.fieldIndex.flatMap { position.record?.fields[$0] }
    return Leaf(
      value: value, record: position.recordNumber, label: position.record?.place ?? [], keyPath: steps,
      name: steps.count == 1 ? field?.alias ?? steps[0].text : steps.last(where: \.isName)?.text,
      trail: locator.decodings.map(\.format),
      state: context.isRemnant ? .remnant : .live,
      isMetadata: field?.isMetadata == true && steps.count == 1 && position.formats.isEmpty,
      isLog: context.isLog, source: position.record)
  }
}

extension Position {
  func observe(_ sighting: Sighting, in passage: Passage?) {
    guard case .scenes(let observe) = observer else { return }
    let way = self.moves.map(\.step) + sighting.site.keyPath.dropFirst(self.moves.count)
    observe(Walker.Scene(sighting: sighting, record: recordNumber, way: way, passage: passage))
  }

  fileprivate var recordNumber: Int? { self.record == nil ? nil : self.recordCount }
}
