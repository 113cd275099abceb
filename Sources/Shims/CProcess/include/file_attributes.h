#pragma once
#include <sys/types.h>
#include <sys/xattr.h>

/// Lists the extended attributes of a path without following a link. Swift does not import this on Linux.
static inline ssize_t residue_list_attributes(const char *path, char *names, size_t capacity) {
#ifdef __APPLE__
  return listxattr(path, names, capacity, XATTR_NOFOLLOW);
#else
  return llistxattr(path, names, capacity);
#endif
}
