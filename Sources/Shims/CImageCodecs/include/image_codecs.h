#pragma once
// libpng and libjpeg report errors with longjmp, so Swift cannot call them.

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
  uint32_t width;
  uint32_t height;
} residue_image_size;

// With `rgba` NULL, this fills in `size`. Called again with room for that many pixels, it decodes.
// It returns false on damage, and leaves the pixels that were decoded before it.
bool residue_png_decode(const uint8_t *file, size_t count, residue_image_size *size, uint8_t *rgba);

// The same for a JPEG if `most_pixels` is 0. Otherwise it takes a quick look: one grey byte a pixel, and halved
// until at most `most_pixels` are left or it is an eighth as wide.
bool residue_jpeg_decode(const uint8_t *file, size_t count, size_t most_pixels, residue_image_size *size,
                         uint8_t *pixels);

// Returns the PNG's length, or 0 if it does not fit in `capacity`. Grey pictures are only for OCR, so they are
// compressed quickly and not well.
size_t residue_png_encode(const uint8_t *samples, residue_image_size size, bool isGrey, uint8_t *png,
                          size_t capacity);
