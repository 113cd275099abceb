/// One entry in a store, such as a database row, a cookie or a cached request.
///
/// ```swift
/// var record = Record(identity: ["accounts"], fields: [Field("password", text: password)])
/// record.label = ["accounts", "row 7"]  // A finding's location is "accounts › row 7 › password".
/// ```
public struct Record {
  /// The names that identify where the record is stored, such as a table's name or a cookie's host. They are
  /// part of the fingerprint and must survive a reinstall, so do not include row ids or offsets.
  public var identity: [String]
  /// The record's location as a report prints it, such as `["accounts", "row 7"]`. It defaults to
  /// ``identity``, but unlike the identity it may include a row or line number.
  public var label: [String] {
    get { location.map(\.text) }
    set { describe = { newValue.map(LocationStep.part) } }
  }
  /// The values, each under the name that the app gave it.
  public var fields: [Field]
  /// Whether the record is live or deleted.
  public var state: DataState

  /// The formats that were decoded to reach the record, such as `["sqlite"]`.
  package var encodings: [String] = []
  /// Whether the record counts towards ``ArtifactSummary/records``. False for bookkeeping such as schema
  /// rows.
  package var isCounted: Bool = true
  /// If the record is a block of lines, the number of the first line, from which each match's line is
  /// computed.
  package var firstLine: Int?
  /// The cookie's attributes, if the record is a cookie.
  package var cookie: CookieAttributes?
  /// The id of the app that the record belongs to, if the store is one that iOS shares among apps.
  package var owner: String?
  /// Whether the record's text came from OCR or a barcode reader.
  package var isReadFromPixels: Bool = false
  /// Builds the steps of the record's location on demand, because few records of a large store are reported.
  private var describe: (() -> [LocationStep])?

  /// The record's location, with the same text as ``label``.
  package var location: [LocationStep] {
    firstLine.map { [.line($0)] } ?? describe?() ?? identity.map(LocationStep.part)
  }

  /// Creates a record.
  public init(identity: [String] = [], fields: [Field], state: DataState = .live) {
    self.identity = identity
    self.fields = fields
    self.state = state
  }

  package init(
    identity: [String] = [], location: @autoclosure @escaping () -> [LocationStep] = [], fields: [Field],
    state: DataState = .live, encodings: [String], isCounted: Bool = true
  ) {
    self.init(identity: identity, fields: fields, state: state)
    self.encodings = encodings
    self.isCounted = isCounted
    describe = location
  }
}

/// A named value in a ``Record``. Pass the value as it is stored: the scan decodes base64, JSON and other
/// encodings itself.
public struct Field {
  /// The key, column or property name, which may be empty. Rules use it: text under `password` is a finding.
  public let name: String
  package let value: Value
  package var role: Role = .value
  /// The formats that were decoded to reach this field, after the record's own encodings.
  package var encodings: [String] = []
  /// Replaces ``Record/identity`` for this field. For example, a request header is identified by its host
  /// rather than by the request's whole URL.
  package var identity: [String]?

  /// The app's name for the field, if the store itself identifies the field only by a number.
  package var alias: String?
  /// Whether the value is a counter that the store assigned, such as a row id.
  package var isRowNumber: Bool = false
  /// Whether the value is stored in another file of the same database. Such a field helps to classify the
  /// record's other fields, but is reported only in the file that holds it.
  package var isInAnotherFile: Bool = false

  /// Whether the value is the store's own metadata, such as a request's method, which an excerpt may print
  /// unmasked.
  package var isMetadata: Bool = false

  package enum Role {
    /// An ordinary value. `name` is the app's own name for it.
    case value
    /// A section of the record, such as "request body". residue chose that name, not the app, so rules ignore
    /// it.
    case part
    /// A map of HTTP header names to their values.
    case headers
    /// Text that the app logged.
    case message
    /// A cookie's value. `name` is the cookie's name.
    case cookie
    /// Text with one learned keyboard word on each line, in no order.
    case words
    /// The terms of a full-text index, one on each line.
    case terms
    /// Bytes of no known structure: free space, or a file that could not be parsed.
    case unparsed
    /// Text that OCR recognised, with the position of each word.
    case screenText([ScreenWord])
    /// A document's page, with its text laid out as on the page. `flowing` has the same words in reading
    /// order.
    case page(flowing: Bytes)
  }

  /// Creates a field for which ``isMetadata`` is true.
  package init(metadata name: String, _ value: Value) {
    self.init(name, value, role: .part)
    isMetadata = true
  }

  /// Creates a field that holds text.
  public init(_ name: String, text: String) { self.init(name, .string(text)) }

  /// Creates a field that holds bytes in any format or encoding.
  public init(_ name: String, bytes: Bytes) { self.init(name, .data(bytes)) }

  /// Creates a field that holds an integer.
  public init(_ name: String, integer: Int64) { self.init(name, .integer(integer)) }

  /// Creates a field that holds nested values.
  public init(_ name: String, tree: Tree) { self.init(name, tree.value) }

  package init(
    _ name: String, _ value: Value, role: Role = .value, encodings: [String] = [], identity: [String]? = nil
  ) {
    self.name = name
    self.value = value
    self.role = role
    self.encodings = encodings
    self.identity = identity
  }
}

/// The position of a word that OCR recognised: its byte range in the field's text and its box in the picture.
package typealias ScreenWord = (range: Range<Int>, box: Box)
