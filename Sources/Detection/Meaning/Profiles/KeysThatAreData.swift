import ResidueModel

extension [Step] {
  /// The way to a private value, with `*` for each key that may be private itself.
  ///
  /// Apps key their records by a title or a person, as in `notes › Test result › body` and `medications › Sertraline`.
  /// The columns of a list are the same in every item, so with `isColumnOfList` the last key stays as it is.
  func hidingData(isColumnOfList: Bool, names: NameCache) -> [Step] {
    var parent: Bytes?
    return enumerated().map { position, step in
      guard step.kind == .key, !isColumnOfList || position < count - 1 else { return step }
      let key = names.entry(for: step.text)
      defer { parent = key.name }
      return key.readsAsData(below: parent) ? .key("*") : step
    }
  }
}

extension NameCache.Entry {
  /// Whether it has a space or a letter outside ASCII, or is a capitalised word that breaks its parent's style and that
  /// the lexicon does not know.
  fileprivate func readsAsData(below parent: Bytes?) -> Bool {
    if name.contains(where: { $0.isSpace || $0 >= 0x80 }) { return true }
    let isCapitalised = name.count > 1 && name[0].isUpper && name.dropFirst().allSatisfy(\.isLower)
    return isCapitalised && parent?.first?.isLower == true && meaning.senses.isEmpty
  }
}
