import ResidueFormats
import ResidueModel

/// A backup's opened manifest, together with the class keys if the backup is encrypted.
struct UnlockedBackup {
  private enum Manifest {
    case database(SQLiteDatabase)
    case mbdb(any ByteSource)
    case missing
    /// The backup has been unpacked, so its files already have their real names.
    case notNeeded
  }

  private(set) var keys: Keybag.ClassKeys?
  private var manifest: Manifest = .notNeeded

  init(_ folder: BackupFolder, password: () throws -> String?) throws {
    guard !folder.isUnpacked else { return }
    let database = try folder.open("Manifest.db")
    let wrappedKey = folder.manifest?["ManifestKey"]?.bytes
    let isPlain = database.map(Self.isDatabase) ?? false
    // Tools that decrypt a backup leave `IsEncrypted` set in Manifest.plist. If there is a `ManifestKey` but
    // Manifest.db is already plain SQLite, the backup was decrypted and needs no password.
    if folder.manifest?["IsEncrypted"]?.bool == true, !isPlain || wrappedKey == nil {
      keys = try Self.unlock(folder.manifest?["BackupKeyBag"]?.bytes, password: password)
    }
    guard var database else {
      manifest = try folder.open("Manifest.mbdb").map(Manifest.mbdb) ?? .missing
      if case .missing = manifest, keys != nil {
        throw EvidenceError(
          "the encrypted backup has no Manifest.db, which holds its files' keys; copy it again")
      }
      return
    }
    var log = try folder.open("Manifest.db-wal")
    if let key = wrappedKey.flatMap({ keys?.unwrap($0) }) {
      database = (try? DecryptingSource(database, key: key)) ?? database
      // A write-ahead log that starts with its signature is not encrypted.
      if let sealed = log, (try? sealed.read(at: 0, upTo: 3)) != Bytes([0x37, 0x7F, 0x06]) {
        log = try? DecryptingSource(sealed, key: key)
      }
    }
    guard Self.isDatabase(database), let opened = try? SQLiteDatabase(database, wal: log) else {
      throw EvidenceError(
        folder.manifest?["IsEncrypted"] == nil
          ? "Manifest.db is not a database, and no readable Manifest.plist says how to unlock it; copy the whole backup again"
          : "Manifest.db is not a database: the backup is damaged; make or copy it again")
    }
    manifest = .database(opened)
  }

  /// Visits each entry of the manifest. Returns the reason why entries may be missing, or nil if all were
  /// read.
  func forEachEntry(_ visit: (BackupManifest.Entry) -> Void) -> String? {
    do {
      switch manifest {
      case .database(let database): try BackupManifest.forEachEntry(in: database, visit)
      case .mbdb(let source): try BackupManifest.forEachEntry(inMBDB: source.readAll(), visit)
      case .missing: return "the backup has no manifest, so its files have no names"
      case .notNeeded: break
      }
      return nil
    } catch {
      return "the backup's manifest is damaged: \(FormatError.reason(for: error))"
    }
  }

  private static func isDatabase(_ source: any ByteSource) -> Bool {
    (try? source.read(at: 0, upTo: SQLiteDatabase.magic.count)) == SQLiteDatabase.magic
  }

  private static func unlock(_ bytes: Bytes?, password: () throws -> String?) throws -> Keybag.ClassKeys {
    let keybag: Keybag
    do {
      keybag = try Keybag(bytes ?? Bytes())
    } catch {
      throw EvidenceError("the backup is encrypted, but its keys are damaged (\(error)); make it again")
    }
    guard let password = try password() else {
      throw EvidenceError("the backup is encrypted; give its password with --password-file")
    }
    guard let keys = keybag.unlock(password: Bytes(utf8: password)) else {
      throw EvidenceError(
        "wrong password for this backup; give the backup password, not the device's passcode")
    }
    return keys
  }
}
