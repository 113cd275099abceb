import ResidueFormats
import ResidueModel

/// Reports the values that the walk visits, for the commands that show data instead of findings.
extension Walker {
  package enum Observer {
    /// Called with each text and data value before it is decoded. The key search tries these as cipher keys.
    case values((Bytes, _ keyPath: () -> [LocationStep]) -> Void)
    /// Called with each value that cannot be decoded any further. `show` prints these values.
    case leaves((Leaf) -> Void)
    /// Called with each value that cannot be decoded any further, and also with each URL and picture before
    /// it is decoded. `extract` uses this observer for its viewer.
    case leavesAndStoredForms((Leaf) -> Void)
    /// Called with each match and each sample of a column, while the walk is still at its location.
    case matches((ObservedMatch) -> Void)

    /// The least that the walk must look for in order to give this observer all of its values.
    package var focus: Focus {
      switch self {
      case .leaves, .leavesAndStoredForms: .nothing
      case .values: .rules
      case .matches: .columns
      }
    }
  }

  package var observer: Observer? {
    get { position.observer }
    set { position.observer = newValue }
  }

  /// A fully decoded value and its location.
  package struct Leaf {
    package let value: Value
    /// The number of the enclosing record in this walk, counted from 1. Nil outside any record.
    package let record: Int?
    /// The location of the value's record in the file, such as its table and row.
    package let label: [LocationStep]
    /// The keys and list indices that lead from the record to the value.
    package let keyPath: [LocationStep]
    /// The name of the key or column that holds the value, if there is one.
    package let name: String?
    package let encodings: [String]
    package let state: DataState
    /// Whether the value is the entire content of a field for which ``Field/isMetadata`` is set.
    package let isMetadata: Bool
    package let isLog: Bool
    /// The top-level record that contains the value.
    package let enclosingRecord: Record?
    /// Whether the value is a URL or a picture that the walk has yet to decode, and so is not a true leaf.
    package var isStoredForm: Bool = false
  }

  /// A matched value or a column's sample, with details of its location that a ``Match`` does not keep.
  package struct ObservedMatch {
    package let located: LocatedValue
    /// The number of the enclosing record in this walk, counted from 1. Nil outside any record.
    package let record: Int?
    /// The exact key path from the record to the value. It keeps the list indices and the keys of individual
    /// records, such as user ids, which a column's key path leaves out.
    package let fullKeyPath: [LocationStep]
    /// The text that contains the value, and the value's range in that text.
    package let passage: Passage?
  }

  @inline(__always)
  func observeUndecoded(_ bytes: Bytes) {
    if case .values(let observe) = position.observer { observe(bytes) { locator.keyPath } }
    if case .leavesAndStoredForms(let observe) = position.observer { storedForm(of: bytes).map(observe) }
  }

  @inline(__always)
  func observeLeaf(value: @autoclosure () -> Value, _ context: Context) {
    switch position.observer {
    case .leaves(let observe), .leavesAndStoredForms(let observe):
      if context.isCounted { leaf(value(), context).map(observe) }
    default: break
    }
  }

  /// Returns a leaf for a URL or a picture as it is stored, or nil for other values. Without this leaf, an
  /// observer would see only a URL's query parameters, and nothing of a picture.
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
    // Random text is often valid base64 that decodes to noise, which is not worth showing.
    if context.isGuess, context.depth > 0, !position.isDirectlyInside(.protobuf), let bytes = value.bytes,
      bytes.count < 4 || value == .data(bytes)
    {
      return nil
    }
    let steps = locator.keyPath
    let field = position.fieldIndex.flatMap { position.record?.fields[$0] }
    return Leaf(
      value: value, record: position.recordNumber, label: position.record?.location ?? [], keyPath: steps,
      name: steps.count == 1 ? field?.alias ?? steps[0].text : steps.last(where: \.isName)?.text,
      encodings: locator.decodings.map(\.format),
      state: context.isRemnant ? .remnant : .live,
      isMetadata: field?.isMetadata == true && steps.count == 1 && position.formats.isEmpty,
      isLog: context.isLog, enclosingRecord: position.record)
  }
}

extension Position {
  func observe(_ located: LocatedValue, in passage: Passage?) {
    guard case .matches(let observe) = observer else { return }
    let steps = self.moves.map(\.step) + located.provenance.keyPath.dropFirst(self.moves.count)
    observe(
      Walker.ObservedMatch(located: located, record: recordNumber, fullKeyPath: steps, passage: passage))
  }

  fileprivate var recordNumber: Int? { self.record == nil ? nil : self.recordCount }
}
