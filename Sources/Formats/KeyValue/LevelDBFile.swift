import ResidueModel

/// The writes in one log file or table file of a LevelDB database, including overwritten and deleted values.
/// Format: https://github.com/google/leveldb, `doc/log_format.md` and `doc/table_format.md`
package struct LevelDBFile {
  package struct Write {
    package let key: Bytes
    /// The write's position in the database's history. A key's current value is its write with the
    /// highest number.
    package let sequence: UInt64
    /// The value written, or nil if this write deleted the key.
    package let value: Bytes?

    package init(key: Bytes, sequence: UInt64, value: Bytes?) {
      self.key = key
      self.sequence = sequence
      self.value = value
    }
  }

  package enum Kind {
    case log, table

    package init?(fileName: String) {
      switch fileName.split(separator: ".").last {
      case "log": self = .log
      case "ldb", "sst": self = .table
      default: return nil
      }
    }
  }

  package internal(set) var writes: [Write] = []
  /// The first error met in the file, if any. Reading continues with the next block.
  package private(set) var damage: FormatError?

  /// Reads a file. If `keys` is given, a table file's blocks that lie outside that range of keys are skipped.
  package init(_ kind: Kind, from source: any ByteSource, keys: (first: Bytes, last: Bytes)? = nil) {
    do throws(FormatError) {
      if kind == .log { readLog(try source.readAll()) } else { try readTable(source, keys: keys) }
    } catch { recordDamage(error) }
  }

  /// The lowest and highest key in bytewise order, which is LevelDB's default. Nil if there are no writes.
  package var keyRange: (first: Bytes, last: Bytes)? {
    let keys = writes.lazy.map(\.key)
    guard let first = keys.min(by: Self.precedes), let last = keys.max(by: Self.precedes) else { return nil }
    return (first, last)
  }

  static func precedes(_ left: Bytes, _ right: Bytes) -> Bool { left.lexicographicallyPrecedes(right) }

  mutating func recordDamage(_ error: FormatError) { damage = damage ?? error }
}
