import ResidueModel

/// A LevelDB key in Firestore's cache: a table name, followed by labelled strings and numbers.
///
/// The key of the document `users/mara` has the table `remote_document` and the path `["users", "mara"]`.
/// Format: https://github.com/firebase/firebase-ios-sdk, `leveldb_key.cc` and `ordered_code.cc`
package struct FirestoreKey {
  package let table: Bytes
  package private(set) var path: [Bytes] = []
  /// The key's strings other than the table and path, such as a user id or an indexed value.
  package private(set) var texts: [Bytes] = []

  package init?(_ key: Bytes) {
    guard key.first == 0x85 else { return nil }
    var reader = ByteReader(key.slice(from: 1))
    do throws(FormatError) {
      table = try Self.text(from: &reader)
      while case let label = try reader.byte(for: "key") ^ 0x80, label != 0 {
        switch label {
        case 62: path.append(try Self.text(from: &reader))
        case 15: texts += try Self.text(from: &reader).parts(separatedBy: "/")
        case 20, 21, 24: texts += Self.texts(inIndexValue: try Self.text(from: &reader))
        case 10, 12, 19, 23: try Self.skipNumber(in: &reader)
        case 16: for _ in 0..<2 { try Self.skipNumber(in: &reader) }
        default: texts.append(try Self.text(from: &reader))
        }
      }
    } catch { return nil }
    guard reader.isAtEnd else { return nil }
  }

  /// Reads a string, which ends with the bytes `00 01`. Inside it, `00` is escaped as `00 FF` and `FF` as
  /// `FF 00`.
  private static func text(from reader: inout ByteReader) throws(FormatError) -> Bytes {
    var text: [UInt8] = []
    while true {
      let byte = try reader.byte(for: "key")
      if byte == 0 || byte == 255, case let next = try reader.byte(for: "key"), next != ~byte {
        guard byte == 0, next == 1 else { throw .invalid("key", offset: reader.offset) }
        return Bytes(text)
      }
      text.append(byte)
    }
  }

  /// Skips a signed number. Its length in bytes is the count of equal bits that it starts with, so a first
  /// byte of `110…` or `001…` means two bytes.
  private static func skipNumber(in reader: inout ByteReader) throws(FormatError) {
    let first = try reader.byte(for: "key")
    let sign: UInt8 = first < 0x80 ? 0 : 255
    var length = (first ^ sign).leadingZeroBitCount
    if length == 8, let second = reader.rest.first { length += (second ^ sign).leadingZeroBitCount }
    _ = try reader.take(length - 1, for: "key")
  }

  /// Extracts the strings from a field value in an index's key. Each string follows a type byte, which is
  /// easy to drop because it cannot start a UTF-8 character.
  private static func texts(inIndexValue value: Bytes) -> [Bytes] {
    value.split { $0 <= 1 }.map { piece in
      Bytes(piece.drop { (0x80..<0xC0).contains($0) })
    }
  }
}
