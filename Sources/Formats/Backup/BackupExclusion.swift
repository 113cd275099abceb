import ResidueModel

/// The extended attributes that keep a file or folder out of backups.
package enum BackupExclusion {
  /// Returns whether `names` contains an attribute that excludes an item from backups. `names` may be a
  /// single attribute name, a list of names, or a whole AppleDouble file.
  package static func hasAttribute(in names: Bytes) -> Bool {
    names.find("com_apple_backup_excludeItem") != nil || names.find("com.apple.MobileBackup") != nil
  }
}
