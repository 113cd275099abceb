#include "image_codecs.h"

#ifdef __linux__

// Without this the header declares C++ names, which the shared library does not export.
#define ASTCENC_DYNAMIC_LIBRARY
#include <astcenc.h>

// An invalid block decodes as magenta, so only blocks that start with it need a closer look.
static long count_invalid(astcenc_context *context, const uint8_t *blocks, residue_image_size block,
                          residue_image_size size, const uint8_t *rgba) {
  long invalid = 0;
  for (size_t y = 0; y < size.height; y += block.height) {
    for (size_t x = 0; x < size.width; x += block.width, blocks += 16) {
      const uint8_t *pixel = rgba + (y * size.width + x) * 4;
      if (pixel[0] != 0xFF || pixel[1] != 0 || pixel[2] != 0xFF) continue;
      astcenc_block_info info;
      invalid += astcenc_get_block_info(context, blocks, &info) != ASTCENC_SUCCESS || info.is_error_block ||
                 info.is_hdr_block;
    }
  }
  return invalid;
}

long residue_astc_decode(const uint8_t *blocks, size_t count, residue_image_size block,
                         residue_image_size size, uint8_t *rgba) {
  astcenc_config config;
  astcenc_context *context;
  if (astcenc_config_init(ASTCENC_PRF_LDR, block.width, block.height, 1, ASTCENC_PRE_FASTEST,
                          ASTCENC_FLG_DECOMPRESS_ONLY, &config) != ASTCENC_SUCCESS ||
      astcenc_context_alloc(&config, 1, &context) != ASTCENC_SUCCESS) {
    return -1;
  }
  void *slice = rgba;
  astcenc_image image = {size.width, size.height, 1, ASTCENC_TYPE_U8, &slice};
  astcenc_swizzle swizzle = {ASTCENC_SWZ_R, ASTCENC_SWZ_G, ASTCENC_SWZ_B, ASTCENC_SWZ_A};
  bool isDecoded = astcenc_decompress_image(context, blocks, count, &image, &swizzle, 0) == ASTCENC_SUCCESS;
  long invalid = isDecoded ? count_invalid(context, blocks, block, size, rgba) : -1;
  astcenc_context_free(context);
  return invalid;
}

#else

long residue_astc_decode(const uint8_t *, size_t, residue_image_size, residue_image_size, uint8_t *) {
  return -1;
}

#endif
