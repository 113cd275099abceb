import ResidueModel

/// The Core Data and SwiftData entities that an app's source code declares, indexed by their names in the
/// database.
///
/// For example, the column `ZEMAIL` of the table `ZMEMBER` is the attribute `email` of the entity `Member`.
struct SourceEntities {
  private struct Declaration {
    let name: Bytes
    let line: SourceIndex.CodeLine
    /// The entity's attributes, by lower-case name.
    var attributes: [Bytes: (name: Bytes, line: SourceIndex.CodeLine)] = [:]
  }

  /// The number of lines after an object's creation in which to look for assignments to its attributes.
  private static let assignmentWindow: Int = 20

  private let index: SourceIndex
  /// The declarations of each entity, by lower-case name. Declarations in code come before those in a model
  /// file.
  private var declarations: [Bytes: [Declaration]] = [:]

  init(_ index: SourceIndex) {
    self.index = index
    let markers: [Bytes] = ["NSManaged", "@Model", "<entity "]
    let files = index.texts.indices.filter { file in markers.contains { index.texts[file].find($0) != nil } }
    let isModel = { (file: Int) in index.paths[file].hasSuffix("/contents") }
    for file in files.filter({ !isModel($0) }) + files.filter(isModel) {
      for declaration in Self.declarations(in: index.lines(of: file)) {
        declarations[declaration.name.lowered, default: []].append(declaration)
      }
    }
  }

  /// Returns the lines that set the column's attribute on a new object, such as `member.email = …`. If there
  /// are none or too many, returns the attribute's declaration, or else the entity's.
  func lines(ofTable table: String, column: String?) -> [SourceIndex.CodeLine] {
    guard table.hasPrefix("Z"), let declared = declarations[Bytes(utf8: table).slice(from: 1).lowered] else {
      return []
    }
    let name = Bytes(utf8: column ?? "").slice(from: 1).lowered
    guard let attribute = declared.compactMap({ $0.attributes[name] }).first else {
      return [declared[0].line]
    }
    let writes = assignments(to: attribute.name, of: declared[0].name)
    return (1...SourceLocator.mostLines).contains(writes.count) ? writes : [attribute.line]
  }

  private func assignments(to attribute: Bytes, of entity: Bytes) -> [SourceIndex.CodeLine] {
    let type = entity.string
    let key = attribute.string
    let makers = ["= \(type)(", "forEntityName: \"\(type)\"", "forEntityForName:@\"\(type)\""].map(
      Bytes.init(utf8:))
    let setters = [".\(key) = ", "forKey: \"\(key)\"", "forKey:@\"\(key)\""].map(Bytes.init(utf8:))
    let otherMakers: [Bytes] = ["(context:", "forEntity", "func "]
    return index.texts.indices.filter { index.texts[$0].find(entity) != nil }.flatMap { file in
      var made: Int?
      return index.lines(of: file).filter { line in

        if line.contains(anyOf: makers) {
          made = line.line
        } else if line.contains(anyOf: otherMakers) {
          made = nil
        }
        return made.map { line.line - $0 <= Self.assignmentWindow } == true && line.contains(anyOf: setters)
      }
    }
  }

  private static func declarations(in lines: [SourceIndex.CodeLine]) -> [Declaration] {
    var found: [Declaration] = []
    var isInEntity = false
    var isAfterMacro = false
    for line in lines {
      func name(after leads: Bytes...) -> Bytes? {
        leads.lazy.compactMap { lead in line.code.find(lead).map { line.code.slice(from: $0 + lead.count) } }
          .map { Bytes($0.prefix { $0.isAlphanumeric || $0.is("_") }) }.first
      }
      isAfterMacro = isAfterMacro || line.code.find("@Model") != nil
      if let attribute = name(after: "var ", "<attribute name=\"") {
        if isInEntity, found[found.count - 1].attributes[attribute.lowered] == nil {
          found[found.count - 1].attributes[attribute.lowered] = (attribute, line)
        }
      } else if let type = name(after: "class ", "extension ", "@interface ", "<entity name=\""),
        type != "func"
      {
        isInEntity =
          isAfterMacro
          || line.contains(anyOf: ["NSManagedObject", "extension ", "<entity "])
        isAfterMacro = false
        if isInEntity { found.append(Declaration(name: type, line: line)) }
      }
    }
    return found
  }
}
