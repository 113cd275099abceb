#pragma once
// libpng and libjpeg report errors with longjmp, so Swift cannot call them.

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
  uint32_t width;
  uint32_t height;
} residue_image_size;

// With `rgba` NULL, these two fill in `size`. Called again with room for that many pixels, they decode.
// They return false on damage, and leave the pixels that were decoded before it.
bool residue_png_decode(const uint8_t *file, size_t count, residue_image_size *size, uint8_t *rgba);
bool residue_jpeg_decode(const uint8_t *file, size_t count, residue_image_size *size, uint8_t *rgba);

// The same for a quick look: one grey byte a pixel, and halved until at most `most_pixels` are left or it is
// an eighth as wide.
bool residue_jpeg_glance(const uint8_t *file, size_t count, size_t most_pixels, residue_image_size *size,
                         uint8_t *grey);

// Returns the PNG's length, or 0 if it does not fit in `capacity`. Grey pictures are only for OCR, so they are
// compressed quickly and not well.
size_t residue_png_encode(const uint8_t *samples, residue_image_size size, bool isGrey, uint8_t *png,
                          size_t capacity);

/// libheif's `heif_error`, which its functions return by value. The library is loaded at run time.
typedef struct {
  int code;
  int subcode;
  const char *message;
} residue_heif_error;
