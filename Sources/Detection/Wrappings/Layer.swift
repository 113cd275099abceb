import ResidueFormats
import ResidueModel

/// One piece of content that a wrapping has decoded from its input.
///
/// For gzipped JSON, ``Gzip`` produces a layer with the format `gzip` whose content is the expanded bytes.
/// The walker then offers those bytes to the wrappings again, and ``JSON`` produces a layer with the parsed
/// document.
struct Layer {
  /// The decoded content. The case tells the walker how to search it.
  enum Content {
    /// An ordinary value, which may itself be encoded.
    case value(Value)
    /// A parsed document whose strings are mostly slices of the input, so that one prescan covers them.
    case document(Value)
    /// One part of a document that is truncated or too large to parse whole.
    case part(DocumentPart)
    case files([ArchivedFile])
    /// An embedded file that is only passed to its carver, because the enclosing bytes are searched anyway.
    case store(Bytes)
    /// Plain text that must not be parsed as a document again.
    case text(Bytes)
    /// Bytes that may start in the middle of a value, such as misaligned base64 after decoding.
    case fragment(Bytes)
    /// Text whose key-value pairs were already searched one by one. It is searched again only with the rules'
    /// patterns, and not for numbers.
    case unnamed(Bytes)
    /// A decoding so uncertain that it is searched only for known values.
    case doubtful(Bytes)
  }

  struct Traits: OptionSet {
    let rawValue: UInt8

    /// The input may have decoded by chance, so damage inside the layer is not a gap.
    static var guess: Traits { Traits(rawValue: 1) }
    /// The name of the input's key or column does not apply to the layer's content. The files in a zip under
    /// the key `password` are not passwords.
    static var nameless: Traits { Traits(rawValue: 2) }
    /// The layer is an alternative decoding of the previous layer's bytes, so only its new matches are kept.
    static var alternative: Traits { Traits(rawValue: 4) }
    /// The layer belongs to a document that is read in parts, because it is truncated or too large.
    static var inParts: Traits { Traits(rawValue: 8) }
    /// The layer's values count towards columns of personal data, which those of an `alternative` layer
    /// otherwise do not. Used when no other layer contains them, as for the part of a URL before its query.
    static var counted: Traits { Traits(rawValue: 16) }
    /// The content is binary even though every byte is printable.
    static var binary: Traits { Traits(rawValue: 32) }
  }

  /// The encoding that was removed. Nil if the content is an unchanged part of the input.
  let format: LayerFormat?
  let content: Content
  let traits: Traits
  /// The number of bytes that the layer charges to the file's ``Budget``.
  let cost: Int
  /// The reason why part of the input could not be read. Nil if there was no problem.
  var damage: FormatError?
  /// The range of the input that the layer was decoded from, if the layer is a passage in a text.
  var range: Range<Int>?
  /// The layer's protobuf field number and, for the value of a map entry, the entry's key.
  var field: (number: Int, name: Bytes?)?
  /// The whole URL, if the layer is that URL's query.
  var url: Bytes?

  init(
    _ format: LayerFormat?, _ content: Content, _ traits: Traits = [], cost: Int = 0,
    damage: FormatError? = nil,
    range: Range<Int>? = nil
  ) {
    self.format = format
    self.content = content
    self.traits = traits
    self.cost = cost
    self.damage = damage
    self.range = range
  }

  /// Returns an empty layer which reports that the input was recognised but could not be read.
  static func unreadable(_ damage: FormatError) -> Layer { Layer(nil, .value(.null), damage: damage) }
}

/// A file in a zip or tar archive, which is opened on demand.
struct ArchivedFile {
  let name: Bytes
  let open: () throws -> any ByteSource
}

/// The names that a layer adds to a match's encodings, outermost first. Most layers add one name, such as
/// `gzip`.
struct LayerFormat: Sendable, Equatable {
  static let propertyList: LayerFormat = .init("plist")
  static let json: LayerFormat = .init("json")
  static let xml: LayerFormat = .init("xml")
  static let csv: LayerFormat = .init("csv")
  static let base64: LayerFormat = .init("base64")
  static let hex: LayerFormat = .init("hex")
  static let utf16: LayerFormat = .init("utf-16")
  static let byteList: LayerFormat = .init("byte list")
  static let protobuf: LayerFormat = .init("protobuf")

  let names: [String]

  init(_ names: String...) { self.names = names }

  init(names: [String]) { self.names = names }
}
