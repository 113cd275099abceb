// Zig's copy of macOS's headers lacks this one. The declaration follows listxattr(2).
#include <sys/types.h>

#define XATTR_NOFOLLOW 0x0001

ssize_t listxattr(const char *path, char *names, size_t size, int options);
int fsetxattr(int fd, const char *name, const void *value, size_t size, u_int32_t position, int options);
