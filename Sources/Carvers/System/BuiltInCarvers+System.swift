import ResidueModel

extension BuiltInCarvers {
  /// Text logs come last, as their claims are the widest.
  static let system: [any Carver] = [
    PasteboardCarver(), CookieCarver(), KeyboardCarver(), PreferencesCarver(), SavedStateCarver(),
    WebCacheCarver(), SystemLogCarver(), TextLogCarver(),
  ]
}
