import ResidueModel

/// The contents of a `.ufd` or `.ufdx`, the small files in which Cellebrite names the files of an extraction.
///
/// A `.ufd` is an INI file, with `FileDump=Phone.zip` under `[Dumps]`. A `.ufdx` is XML, with
/// `<Extraction Path="Phone 01\Phone.ufd"/>` for each `.ufd` of a case. Either may be in UTF-8, UTF-16 or
/// Windows-1252.
package struct CellebriteDescriptor {
  package struct Entry {
    /// The components of the path, relative to the descriptor's folder. Nil if the path is absolute, is empty
    /// or contains `..`, since such a path is not safe to follow.
    package let steps: [String]?
    package let isKeychain: Bool

    fileprivate init(path: Bytes, isKeychain: Bool = false) {
      let path = Bytes(path.map { $0.is("\\") ? 47 : $0 })
      let parts = path.parts(separatedBy: "/").filter { !$0.isEmpty && $0 != "." }
      let leadsOut = path.hasPrefix("/") || path.has(":/", at: 1) || parts.isEmpty || parts.contains("..")
      steps = leadsOut ? nil : parts.map(\.string)
      self.isKeychain = isKeychain
    }
  }

  package private(set) var entries: [Entry] = []
  /// The password that Cellebrite set on the backup inside a logical extraction.
  package private(set) var backupPassword: String?

  /// Parses a descriptor. Throws if it names no extraction, or is XML that is cut off.
  package init(_ file: Bytes) throws(FormatError) {
    let decoded = UserTextFile.utf8(file).trimmed
    let text = decoded.isUTF8 ? decoded : TextEncoding.utf8(fromWindows1252: decoded)
    if text.hasPrefix("<") { try read(xml: text) } else { read(ini: text) }
    guard !entries.isEmpty else { throw .because("it names no extraction") }
  }

  private mutating func read(xml text: Bytes) throws(FormatError) {
    var scanner = XMLScanner(text)
    var depth = 0
    while let token = scanner.next() {
      if case .close = token { depth -= 1 }
      guard case .open(let name, let attributes, let isEmpty) = token else { continue }
      if !isEmpty { depth += 1 }
      guard name.lowered == "extraction" else { continue }
      let path = XMLScanner.attributes(in: attributes).first { $0.name.lowered == "path" }?.value
      entries.append(Entry(path: Escapes.entitiesDecoded(path ?? Bytes())))
    }
    guard depth <= 0 else { throw .because("it is cut off") }
  }

  private mutating func read(ini text: Bytes) {
    var section = Bytes()
    for line in text.parts(separatedBy: "\n").map(\.trimmed) where !line.hasPrefix(";") {
      if line.hasPrefix("[") { section = line.lowered }
      guard let equals = line.find("=") else { continue }
      let key = line.slice(upTo: equals).trimmed.lowered
      let value = line.slice(from: equals + 1).trimmed
      guard !value.isEmpty else { continue }
      if key == "backuppassword" { backupPassword = value.string }
      guard section == "[dumps]" else { continue }
      let isKeychain = key.find("keychain") != nil || key.find("keystore") != nil
      // Quotation marks can be removed safely, because Windows does not allow them in file names.
      entries.append(Entry(path: value.keeping { !$0.is("\"") }, isKeychain: isKeychain))
    }
  }
}
