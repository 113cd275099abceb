import ResidueModel

/// Describes where a value is stored within its record, and how it was encoded. The row is not included, so
/// all the values in a column can share one provenance.
///
/// A token in gzipped JSON, in the column `data` of the table `requests`, has the ``identity`` `requests`,
/// the ``keyPath`` `data › token`, and the ``decodings`` `gzip` and `json`.
package struct Provenance: Hashable, Codable, Sendable {
  /// Extra information for the reader of a report. It affects neither ``Judge`` nor the fingerprint.
  package struct Annotations: Hashable, Codable, Sendable {
    /// A description of a location that no key path can express, such as "after byte 4096".
    var remark: String?
    /// The value's bounding box in a picture. ``Occurrence`` documents this property and the next two.
    package var box: Box?
    package var expires: String?
    package var flags: [String]?
    package var outline: RecordOutline?
  }

  package var state: DataState = .live
  /// The stable names of the value's record, such as its table. See ``Record/identity``.
  package var identity: [String] = []
  /// The app that the record belongs to, in a store that several apps share. See ``Record/owner``.
  package var owner: String?
  /// The keys and list indices that lead from the record to the value, such as `data › token`.
  package var keyPath: [LocationStep] = []
  package var decodings: [DecodedLayer] = []
  /// The value as it was written on disk, such as its base64. This text must be masked in paths and keys too.
  package var storedForm: Bytes?
  /// Whether the value was cut out of bytes of unknown structure, so that its start and end are uncertain.
  var isFragment: Bool = false
  /// The name of the analytics event or labelled row that holds the value, followed by the keys from there to
  /// the value, as in `sign_up › email`. Nil for other values.
  package var event: [LocationStep]?
  /// The space-separated tokens of the log statement that printed the value. Nil outside a log.
  package var statement: String?
  package var annotations: Annotations = .init()

  package init() {}
}

/// A value and its location, before any rule has been assigned to the value.
package struct LocatedValue {
  package let value: Bytes
  /// The location of the value's record in the file, such as its table and row.
  package let label: [LocationStep]
  package let provenance: Provenance
}
