import ResidueModel

/// A folder of the evidence that directly holds at least one file.
package struct EvidenceFolder: Sendable {
  /// An index into ``Evidence/containers``, or nil outside every container.
  package let container: Int?
  /// The path relative to the container, or to the evidence if there is no container. Empty for the top
  /// folder.
  package let path: String
  /// The regular files, sorted by name. An archive may hold the same name twice.
  package let files: [EvidenceFile]
  /// The path relative to the top of the evidence.
  let listedPath: String
  let isInBackup: Bool

  /// The indices of ``files`` in the order in which they are stored. A compressed tar is fastest to read in
  /// this order.
  package var readingOrder: [Int] { files.indices.sorted { files[$0].handle < files[$1].handle } }
}

package struct EvidenceFile: Sendable {
  /// The file's name. Bytes that are not valid UTF-8 are written as `\xNN`.
  package let name: String
  /// Identifies the file to the ``FileStore`` that listed it. In a zip, for example, it is the member's
  /// index.
  let handle: Int
}

/// An opened file of the evidence: its content, and the metadata that the evidence records for it.
package struct OpenFile {
  package let source: any ByteSource
  /// The modification time in seconds since 1970, if the evidence records it.
  package let modified: Int?
  /// The data protection class, such as 1 (complete) or 4 (none), if the evidence records it.
  package internal(set) var protectionClass: Int?
}
