#pragma once
// Wrappers for libpng and libjpeg. Both report errors with longjmp, so Swift cannot call them directly.

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
  uint32_t width;
  uint32_t height;
} residue_image_size;

// Decodes a PNG. Call this first with `rgba` NULL to fill in `size`, and then with room for that many pixels.
// Returns false if the file is damaged, keeping the pixels that were decoded before the damage.
bool residue_png_decode(const uint8_t *file, size_t count, residue_image_size *size, uint8_t *rgba);

// Decodes a JPEG in the same two calls as residue_png_decode. If `most_pixels` is 0, the result is full-size
// RGBA. Otherwise it is a quick preview with one grey byte per pixel, halved in size until it has at most
// `most_pixels` or is an eighth of the original width.
bool residue_jpeg_decode(const uint8_t *file, size_t count, size_t most_pixels, residue_image_size *size,
                         uint8_t *pixels);

// Encodes a PNG and returns its length, or 0 if it does not fit in `capacity`. Grey pictures are only used
// for OCR, so they are compressed for speed rather than size.
size_t residue_png_encode(const uint8_t *samples, residue_image_size size, bool isGrey, uint8_t *png,
                          size_t capacity);
