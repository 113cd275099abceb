/// A parser for one kind of file, such as a cookie store or an SQLite database.
///
/// A carver only reports what is stored and where. The scan then decodes the values, applies the rules and
/// redacts the findings.
///
/// ```swift
/// struct NoteCarver: Carver {
///   let descriptor = CarverDescriptor(id: "notes", claims: [.path("Notes/*.note")])
///
///   func carve(_ file: Artifact, into sink: RecordSink) throws {
///     try sink.emit(Record(identity: ["note"], fields: [Field("body", bytes: file.bytes())]))
///   }
/// }
/// ```
public protocol Carver: Sendable {
  /// The carver's name and the files that it reads.
  var descriptor: CarverDescriptor { get }

  /// Parses `file` and passes each record to `sink`.
  ///
  /// - Throws: ``FormatError`` if the file is damaged. The file is then reported as a gap, and the records
  ///   emitted so far are kept.
  func carve(_ file: Artifact, into sink: RecordSink) throws
}

/// The name of a ``Carver`` and the files that it reads.
public struct CarverDescriptor: Sendable {
  /// The carver's name in reports, in lower case with dashes, such as `url-cache`.
  public let id: String
  /// The kind of store that the carver reads, which supplies the advice for its findings.
  public let kind: StoreKind
  /// A one-line description, shown by `residue carvers`.
  public let summary: String
  /// The paths or signatures of the files that the carver reads. Each file goes to the first carver with a
  /// matching claim.
  public let claims: [Claim]
  /// The files that belong to the same store as a claimed file, such as a database's `-wal` file.
  public let companions: [Companion]
  /// The facts that the carver may report with ``RecordSink/report(_:at:detail:)``.
  public let facts: [FactKind]
  /// Whether the carver emits the store's free space itself. If so, and the whole file was read, its raw
  /// bytes are searched only for canaries.
  package var recoversFreeSpace: Bool = false
  /// Whether the carver reads only what a file displays, as for a picture. If so, the file's raw bytes are
  /// still searched in full.
  package var readsAppearance: Bool = false
  /// Whether the carver reads a store that iOS shares among apps, in which each record says which app it
  /// belongs to.
  package var namesApps: Bool = false

  /// Creates a descriptor whose findings get the general advice for files.
  public init(id: String, summary: String = "", claims: [Claim], companions: [Companion] = []) {
    self.init(kind: StoreKind(id: id), summary: summary, claims: claims, companions: companions)
  }

  /// Creates a descriptor with its own advice and facts.
  public init(
    kind: StoreKind, summary: String = "", claims: [Claim], companions: [Companion] = [],
    facts: [FactKind] = []
  ) {
    id = kind.id
    self.kind = kind
    self.summary = summary
    self.claims = claims
    self.companions = companions
    self.facts = facts
  }

  /// Returns a copy with the given flags set to true, as in `descriptor.setting(\.namesApps)`.
  package func setting(_ flags: WritableKeyPath<CarverDescriptor, Bool>...) -> CarverDescriptor {
    flags.reduce(into: self) { $0[keyPath: $1] = true }
  }
}

/// A companion file: a file that is read together with a claimed file, because both belong to one store.
public struct Companion: Sendable, Hashable {
  package enum Kind: Hashable {
    case suffix(String)
    case folder(String)
  }

  package let kind: Kind

  /// Selects the file whose name is the claimed file's name plus `suffix`, such as `-wal`.
  public static func suffix(_ suffix: String) -> Companion { Companion(kind: .suffix(suffix)) }

  /// Selects every file directly in the folder `name` beside the claimed file. The carver must claim that
  /// file by its path.
  public static func folder(_ name: String) -> Companion { Companion(kind: .folder(name)) }
}
