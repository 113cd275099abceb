import ResidueFormats
import ResidueModel

/// One thing that a wrapping found inside its input.
struct Layer {
  enum Content {
    /// A value like any other, which may be wrapped again.
    case value(Value)
    /// A tree whose strings are mostly slices of the input.
    case document(Value)
    /// Some of a document.
    case part(DocumentPart)
    case files([ArchivedFile])
    /// For a carver alone, since the bytes around it are searched anyway.
    case store(Bytes)
    /// Running text that is not to be opened as a document again.
    case text(Bytes)
    /// Bytes whose start may be anywhere in a value.
    case scrap(Bytes)
    /// Text whose names have been read already, so that only values that say what they are count.
    case unnamed(Bytes)
    /// So doubtful a reading that only a value known beforehand counts.
    case doubtful(Bytes)
  }

  struct Traits: OptionSet {
    let rawValue: UInt8

    /// It may have decoded by chance, so damage within it means nothing.
    static var guess: Traits { Traits(rawValue: 1) }
    /// The input's name says nothing about it.
    static var nameless: Traits { Traits(rawValue: 2) }
    /// It is another reading of the layer before it, and counts only for what it adds.
    static var rereading: Traits { Traits(rawValue: 4) }
    /// See ``Decoding/isInParts``.
    static var inParts: Traits { Traits(rawValue: 8) }
    /// No other layer has its values, so they count as data although it is a rereading.
    static var counted: Traits { Traits(rawValue: 16) }
    /// See ``SearchMode/isBinary``.
    static var binary: Traits { Traits(rawValue: 32) }
  }

  /// Nil when nothing was decoded.
  let format: Format?
  let content: Content
  let traits: Traits
  /// How many bytes it takes from the file's budget.
  let cost: Int
  /// Why part of the input went unread.
  var damage: FormatError?
  /// Where it lies in running text.
  var range: Range<Int>?
  /// Its number in a message, and the name that its neighbour may give it.
  var field: (number: Int, name: Bytes?)?
  /// The URL whose query it is.
  var url: Bytes?

  init(
    _ format: Format?, _ content: Content, _ traits: Traits = [], cost: Int = 0, damage: FormatError? = nil,
    range: Range<Int>? = nil
  ) {
    self.format = format
    self.content = content
    self.traits = traits
    self.cost = cost
    self.damage = damage
    self.range = range
  }

  /// Stands for input that was recognised and could not be read.
  static func unreadable(_ damage: FormatError) -> Layer { Layer(nil, .value(.null), damage: damage) }
}

struct ArchivedFile {
  let name: Bytes
  let open: () throws -> any ByteSource
}

/// What a layer adds to an occurrence's trail, outermost first.
struct Format: Sendable, Equatable {
  static let propertyList: Format = .init("plist")
  static let json: Format = .init("json")
  static let xml: Format = .init("xml")
  static let csv: Format = .init("csv")
  static let base64: Format = .init("base64")
  static let hex: Format = .init("hex")
  static let utf16: Format = .init("utf-16")
  static let byteList: Format = .init("byte list")
  static let protobuf: Format = .init("protobuf")

  let names: [String]

  init(_ names: String...) { self.names = names }

  init(names: [String]) { self.names = names }
}
