#pragma once
#include <sys/types.h>
#include <sys/xattr.h>

/// Lists the extended attributes of a path without following a link. Swift does not import llistxattr on
/// Linux.
static inline ssize_t residue_list_attributes(const char *path, char *names, size_t capacity) {
#ifdef __APPLE__
  return listxattr(path, names, capacity, XATTR_NOFOLLOW);
#else
  return llistxattr(path, names, capacity);
#endif
}

/// Sets the extended attribute behind Foundation's `isExcludedFromBackup`. Linux requires the `user.` prefix.
static inline void residue_exclude_from_backups(int file) {
#ifdef __APPLE__
  fsetxattr(file, "com.apple.metadata:com_apple_backup_excludeItem", "com.apple.backupd", 17, 0, 0);
#else
  fsetxattr(file, "user.com.apple.metadata:com_apple_backup_excludeItem", "com.apple.backupd", 17, 0);
#endif
}
