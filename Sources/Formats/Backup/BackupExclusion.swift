import ResidueModel

/// The extended attributes that keep a file or folder out of backups.
package enum BackupExclusion {
  /// Whether `names` holds one. It may be a single name, a list of them, or an AppleDouble file.
  package static func isNamed(in names: Bytes) -> Bool {
    names.find("com_apple_backup_excludeItem") != nil || names.find("com.apple.MobileBackup") != nil
  }
}
