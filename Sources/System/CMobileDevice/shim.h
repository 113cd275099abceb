#include <libimobiledevice/libimobiledevice.h>
