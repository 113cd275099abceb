// Declares the functions and constants that residue uses from libraries loaded at run time, so that a build
// needs neither the libraries nor their headers. scripts/check-headers compares each line of these lists with
// the library's real header.
//
// In each list, F declares a function (result, name, parameters) and K a constant (name, value).
#include <dlfcn.h>
#include <stddef.h>
#include <stdint.h>

// libimobiledevice 1.3 and 1.4, with its dependencies libusbmuxd and libplist. A result of 0 means success.
#define MOBILE_DEVICE(F, K) \
  F(int, usbmuxd_get_device_list, usbmuxd_device_info_t **) \
  F(int, usbmuxd_device_list_free, usbmuxd_device_info_t **) \
  F(int, usbmuxd_read_pair_record, const char *udid, char **record, uint32_t *size) \
  F(int, idevice_new, struct idevice_private **, const char *udid) \
  F(int, idevice_free, struct idevice_private *) \
  F(int, lockdownd_client_new, struct idevice_private *, LockdownClient **, const char *label) \
  F(int, lockdownd_client_new_with_handshake, struct idevice_private *, LockdownClient **, const char *label) \
  F(int, lockdownd_client_free, LockdownClient *) \
  F(int, lockdownd_get_value, LockdownClient *, const char *domain, const char *key, void **plist) \
  F(int, lockdownd_start_service, LockdownClient *, const char *name, ServicePort **) \
  F(int, lockdownd_service_descriptor_free, ServicePort *) \
  F(int, service_client_new, struct idevice_private *, ServicePort *, struct service_client_private **) \
  F(int, service_client_free, struct service_client_private *) \
  F(int, service_send, struct service_client_private *, const char *, uint32_t size, uint32_t *sent) \
  F(int, service_receive_with_timeout, struct service_client_private *, char *, uint32_t, uint32_t *, unsigned) \
  F(int, instproxy_client_new, struct idevice_private *, ServicePort *, struct instproxy_client_private **) \
  F(int, instproxy_client_free, struct instproxy_client_private *) \
  F(int, instproxy_browse, struct instproxy_client_private *, void *options, void **plist) \
  F(int, house_arrest_client_new, struct idevice_private *, ServicePort *, HouseArrest **) \
  F(int, house_arrest_client_free, HouseArrest *) \
  F(int, house_arrest_send_command, HouseArrest *, const char *command, const char *app) \
  F(int, house_arrest_get_result, HouseArrest *, void **plist) \
  F(int, afc_client_new_from_house_arrest_client, HouseArrest *, struct afc_client_private **) \
  F(int, afc_client_free, struct afc_client_private *) \
  F(int, afc_read_directory, struct afc_client_private *, const char *path, char ***names) \
  F(int, afc_get_file_info, struct afc_client_private *, const char *path, char ***pairs) \
  F(int, afc_dictionary_free, char **) \
  F(int, afc_file_open, struct afc_client_private *, const char *path, unsigned mode, uint64_t *file) \
  F(int, afc_file_read, struct afc_client_private *, uint64_t file, char *, uint32_t size, uint32_t *count) \
  F(int, afc_file_close, struct afc_client_private *, uint64_t file) \
  /* The next two return a status only since libplist 2.3, so they are declared as void. */ \
  F(void, plist_from_bin, const char *, uint32_t size, void **plist) \
  F(void, plist_to_bin, void *plist, char **, uint32_t *size) \
  F(void, plist_free, void *plist) \
  K(CONNECTION_TYPE_USB, 1) \
  K(LOCKDOWN_E_INVALID_CONF, -2) \
  K(LOCKDOWN_E_PASSWORD_PROTECTED, -17) \
  K(LOCKDOWN_E_USER_DENIED_PAIRING, -18) \
  K(LOCKDOWN_E_PAIRING_DIALOG_RESPONSE_PENDING, -19) \
  K(LOCKDOWN_E_INVALID_HOST_ID, -21) \
  K(LOCKDOWN_E_INVALID_SERVICE, -27) \
  K(LOCKDOWN_E_INVALID_PAIR_RECORD, -31) \
  K(LOCKDOWN_E_SERVICE_PROHIBITED, -34) \
  K(LOCKDOWN_E_ESCROW_LOCKED, -35) \
  K(LOCKDOWN_E_MC_PROTECTED, -38) \
  K(SERVICE_E_TIMEOUT, -7) \
  K(AFC_E_OP_HEADER_INVALID, 2) \
  K(AFC_E_OBJECT_NOT_FOUND, 8) \
  K(AFC_E_PERM_DENIED, 10) \
  K(AFC_E_SERVICE_NOT_CONNECTED, 11) \
  K(AFC_E_OP_TIMEOUT, 12) \
  K(AFC_E_END_OF_DATA, 14) \
  K(AFC_E_MUX_ERROR, 30) \
  K(AFC_E_NOT_ENOUGH_DATA, 32) \
  K(AFC_FOPEN_RDONLY, 1u)

#define TESSERACT(F, K) \
  F(struct TessBaseAPI *, TessBaseAPICreate, void) \
  F(int, TessBaseAPIInit4, struct TessBaseAPI *, const char *folder, const char *language, unsigned engine, \
    char **files, int file_count, char **names, char **values, size_t count, int skips_debug_settings) \
  F(int, TessBaseAPISetVariable, struct TessBaseAPI *, const char *name, const char *value) \
  F(char **, TessBaseAPIGetLoadedLanguagesAsVector, const struct TessBaseAPI *) \
  F(void, TessBaseAPISetPageSegMode, struct TessBaseAPI *, unsigned mode) \
  F(void, TessBaseAPISetImage, struct TessBaseAPI *, const uint8_t *, int width, int height, int depth, int stride) \
  F(void, TessBaseAPISetSourceResolution, struct TessBaseAPI *, int pixels_per_inch) \
  F(int, TessBaseAPIRecognize, struct TessBaseAPI *, struct ETEXT_DESC *monitor) \
  F(char *, TessBaseAPIGetTsvText, struct TessBaseAPI *, int page) \
  F(struct ETEXT_DESC *, TessMonitorCreate, void) \
  F(void, TessMonitorSetDeadlineMSecs, struct ETEXT_DESC *, int) \
  F(void, TessMonitorDelete, struct ETEXT_DESC *) \
  F(void, TessDeleteText, const char *) \
  F(void, TessDeleteTextArray, char **)

#define OPENMP(F, K) \
  F(int, omp_get_max_active_levels, void) \
  F(void, omp_set_max_active_levels, int)

#define LEPTONICA(F, K) \
  F(int, setMsgSeverity, int) \
  F(int, readHeaderMemTiff, const uint8_t *, size_t, int page, int *, int *, int *, int *, int *, int *, int *) \
  F(struct Pix *, pixReadMemTiff, const uint8_t *, size_t, int page) \
  F(struct Pix *, pixReadMem, const uint8_t *, size_t) \
  F(struct Pix *, pixConvertTo8, struct Pix *, int keeps_palette) \
  F(int, pixGetDimensions, const struct Pix *, int *width, int *height, int *depth) \
  F(uint32_t *, pixGetData, struct Pix *) \
  F(void, pixDestroy, struct Pix **) \
  K(L_SEVERITY_NONE, 6)

#define LIBPSL(F, K) \
  F(const struct psl_ctx_st *, psl_builtin, void) \
  F(const char *, psl_registrable_domain, const struct psl_ctx_st *, const char *)

#define LIBHEIF(F, K) \
  F(struct heif_context *, heif_context_alloc, void) \
  F(void, heif_context_free, struct heif_context *) \
  F(heif_error, heif_context_read_from_memory, struct heif_context *, const void *, size_t, \
    const struct heif_reading_options *) \
  F(heif_error, heif_context_get_primary_image_handle, struct heif_context *, struct heif_image_handle **) \
  F(int, heif_image_handle_get_width, const struct heif_image_handle *) \
  F(int, heif_image_handle_get_height, const struct heif_image_handle *) \
  F(void, heif_image_handle_release, const struct heif_image_handle *) \
  F(heif_error, heif_decode_image, const struct heif_image_handle *, struct heif_image **, \
    unsigned colorspace, unsigned chroma, const struct heif_decoding_options *) \
  F(int, heif_image_get_width, const struct heif_image *, unsigned channel) \
  F(int, heif_image_get_height, const struct heif_image *, unsigned channel) \
  F(const uint8_t *, heif_image_get_plane_readonly, const struct heif_image *, unsigned channel, int *stride) \
  F(void, heif_image_release, const struct heif_image *) \
  K(heif_colorspace_RGB, 1u) \
  K(heif_chroma_interleaved_RGB, 10u) \
  K(heif_channel_interleaved, 10u) \
  K(heif_suberror_Unsupported_codec, 3000)

typedef struct lockdownd_client_private LockdownClient;
typedef struct lockdownd_service_descriptor ServicePort;
typedef struct house_arrest_client_private HouseArrest;

typedef struct {
  uint32_t handle, product_id;
  char udid[44];
  int conn_type;
  char conn_data[200];
} residue_listed_device;

typedef struct {
  int code, subcode;
  const char *message;
} residue_heif_error;

#ifndef RESIDUE_HAS_REAL_HEADERS
#define usbmuxd_device_info_t residue_listed_device
#define heif_error residue_heif_error
// These two constants are missing from the oldest headers that scripts/check-headers uses, so they are
// defined outside the checked lists.
static const int AFC_E_SSL_ERROR = 34, heif_error_Plugin_loading_error = 11;

// Expands a list into its constants, a struct of function pointers, and a `bind_` function that fills the
// struct from a dlopen handle. That function returns the name of the first missing symbol, or NULL on
// success.
#define LIBRARY(table, LIST) \
  LIST(SKIP, CONSTANT) \
  typedef struct { LIST(FIELD, SKIP) } table; \
  static inline const char *bind_##table(void *library, table *functions) { LIST(BIND, SKIP) return NULL; }
#define SKIP(...)
#define CONSTANT(name, value) static const __typeof__(value) name = value;
#define FIELD(result, name, ...) result (*name)(__VA_ARGS__);
#define BIND(result, name, ...) if (!(functions->name = dlsym(library, #name))) return #name;

LIBRARY(MobileDevice, MOBILE_DEVICE)
LIBRARY(TesseractFunctions, TESSERACT)
LIBRARY(OpenMPFunctions, OPENMP)
LIBRARY(LeptonicaFunctions, LEPTONICA)
LIBRARY(HEIFFunctions, LIBHEIF)
LIBRARY(PublicSuffixFunctions, LIBPSL)
#endif
