import ResidueModel

/// Realm's type codes for columns and for mixed values.
enum RealmType: Int {
  case integer = 0
  case bool = 1
  case string = 2
  case enumeratedString = 3
  case binary = 4
  case subtable = 5
  case mixed = 6
  case timestamp = 8
  case float = 9
  case double = 10
  case decimal = 11
  case link = 12
  case linkList = 13
  case backlink = 14
  case objectID = 15
  case typedLink = 16
  case uuid = 17
  case list = 19
  case set = 20
  case dictionary = 21

  var isLink: Bool { self == .link || self == .linkList || self == .backlink || self == .typedLink }
}

struct RealmColumn {
  let name: String
  let type: RealmType
  fileprivate let attributes: Int
  /// The index of the column's node among the children of a cluster (a batch of objects) or, in format 9, in
  /// the table's list of columns.
  fileprivate(set) var slot: Int = 0
  /// The distinct strings of an enumerated column, whose cells store indexes into this list.
  fileprivate(set) var enumeration: [Value] = []
  /// The columns of a subtable, which is how format 9 stores a list.
  fileprivate(set) var subcolumns: [RealmColumn] = []

  var isNullable: Bool { attributes & 16 != 0 }
  var isListOrSet: Bool { attributes & (32 | 128) != 0 }
  var isDictionary: Bool { attributes & 64 != 0 }
}

extension RealmValueDecoder {
  /// Returns the columns of a table's schema. Links and lists of links are left out, because they only point
  /// to objects that are read from their own table.
  func columns(in spec: RealmNode, isClustered: Bool, depth: Int = 0) throws -> [RealmColumn] {
    guard depth < Self.maxNesting else { throw FormatError.limit("nesting depth") }
    let types = try store.child(0, of: spec)
    let names = try strings(in: store.child(1, of: spec))
    let attributes = try store.child(2, of: spec)
    let subspecs = isClustered ? nil : try store.optionalChild(3, of: spec)
    let enumerations = try store.optionalChild(4, of: spec)
    let keys = isClustered ? try store.child(5, of: spec) : nil
    var indexes = 0
    var subspec = 0
    var enumerated = 0
    return try names.enumerated().compactMap { position, name in
      guard let type = RealmType(rawValue: try types.integer(position) & 0xFFFF) else {
        throw FormatError.invalid("Realm column type", offset: types.offset)
      }
      var column = RealmColumn(
        name: name.string ?? "", type: type, attributes: try attributes.integer(position))
      // In a table without clusters, a column's search index occupies the slot after the column.
      column.slot = try keys.map { try $0.integer(position) & 0xFFFF + 1 } ?? position + indexes
      indexes += column.attributes & 1
      if let enumerations, isClustered || type == .enumeratedString {
        let texts = try store.optionalChild(isClustered ? position : enumerated, of: enumerations)
        column.enumeration = try texts.map { try store.joinLeaves(of: $0) { try strings(in: $0) } } ?? []
        enumerated += 1
      }
      if let subspecs, type == .subtable {
        column.subcolumns = try columns(
          in: store.child(subspec, of: subspecs), isClustered: false, depth: depth + 1)
      }
      if type == .subtable || type.isLink { subspec += 1 }
      return type.isLink && !column.isDictionary ? nil : column
    }
  }
}
