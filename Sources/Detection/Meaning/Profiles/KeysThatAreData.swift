import ResidueModel

extension [LocationStep] {
  /// Returns this key path with `*` in place of each key that may itself be private data.
  ///
  /// Apps sometimes key their records by a title or a name, as in `notes › Test result › body` and
  /// `medications › Sertraline`. If `isColumnOfList` is true the last key is kept, because all items of a
  /// list have the same columns.
  func hidingData(isColumnOfList: Bool, names: NameCache) -> [LocationStep] {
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
  /// Returns whether this key looks like data rather than a programmer's name. It does if it contains a space
  /// or non-ASCII text, or is an unknown capitalised word below a lower-case key, as in
  /// `medications › Sertraline`.
  fileprivate func readsAsData(below parent: Bytes?) -> Bool {
    if name.contains(where: { $0.isSpace || $0 >= 0x80 }) { return true }
    let isCapitalised = name.count > 1 && name[0].isUpper && name.dropFirst().allSatisfy(\.isLower)
    return isCapitalised && parent?.first?.isLower == true && meaning.tags.isEmpty
  }
}
