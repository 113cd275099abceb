import ResidueModel

/// Where in its record a value lies, without the row. A column of a million addresses shares one site.
///
/// A token in gzipped JSON, in the column `data` of the table `requests`, has the ``identity`` `requests`, the
/// ``keyPath`` `data › token`, and the ``decodings`` `gzip` and `json`.
package struct Site: Hashable, Codable, Sendable {
  /// What a report tells its reader about the place. The judge and the fingerprint ignore it.
  package struct Annotations: Hashable, Codable, Sendable {
    /// Where the value lies if no key path can say so, as in "after byte 4096".
    var remark: String?
    /// See ``Occurrence`` for these.
    package var box: Box?
    package var expires: String?
    package var flags: [String]?
    package var outline: RecordOutline?
  }

  package var state: DataState = .live
  /// See ``Record/identity`` and ``Record/owner``.
  package var identity: [String] = []
  package var owner: String?
  /// The steps from the record to the value.
  package var keyPath: [Step] = []
  package var decodings: [Decoding] = []
  /// The encoded text that held the value, which has to be masked in names too.
  package var storedForm: Bytes?
  /// Whether the value was cut out of bytes of unknown structure, so that its ends are not certain.
  var isFragment: Bool = false
  /// The analytics event or the labelled row that holds the value, and the keys from there to it.
  package var event: [Step]?
  /// In a log: the tokens of the statement that printed the value, with a space between them.
  package var statement: String?
  package var annotations: Annotations = .init()

  package init() {}
}

/// A value and its place, with nothing said about what it is.
package struct Sighting {
  package let value: Bytes
  /// The steps from the file to the record.
  package let label: [Step]
  package let site: Site
}
