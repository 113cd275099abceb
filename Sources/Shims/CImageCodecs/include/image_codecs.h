#pragma once
// libpng and libjpeg report errors with longjmp and astcenc's header is C++, so Swift cannot call them.

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
  uint32_t width;
  uint32_t height;
} residue_image_size;

// With `rgba` NULL, these two fill in `size`. Called again with room for that many pixels, they decode.
// They return false on damage, and leave the pixels that were decoded before it.
bool residue_png_decode(const uint8_t *file, size_t count, residue_image_size *size, uint8_t *rgba);
bool residue_jpeg_decode(const uint8_t *file, size_t count, residue_image_size *size, uint8_t *rgba);

// Returns the PNG's length, or 0 if it does not fit in `capacity`.
size_t residue_png_encode(const uint8_t *rgb, residue_image_size size, uint8_t *png, size_t capacity);

// Decodes blocks in row order. Returns how many were invalid, or -1 if this build has no decoder.
long residue_astc_decode(const uint8_t *blocks, size_t count, residue_image_size block,
                         residue_image_size size, uint8_t *rgba);

#ifdef __cplusplus
}
#endif
