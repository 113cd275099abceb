#include "image_codecs.h"

#include <png.h>
#include <string.h>

typedef struct {
  const uint8_t *next;
  size_t remaining;
} cursor;

static void read_bytes(png_structp png, png_bytep output, size_t count) {
  cursor *input = png_get_io_ptr(png);
  if (count > input->remaining) png_error(png, "truncated");
  memcpy(output, input->next, count);
  input->next += count;
  input->remaining -= count;
}

// These replace libpng's default error and warning handlers, which print to the terminal.
static void fail(png_structp png, png_const_charp message) { png_longjmp(png, 1); }
static void ignore(png_structp png, png_const_charp message) {}

static bool decode(png_structp png, png_infop info, residue_image_size *size, uint8_t *rgba) {
  if (setjmp(png_jmpbuf(png))) return false;
  // Skip the ancillary chunks. Only the pixels are needed, and other chunks can hold compressed data of any
  // size.
  png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
  png_read_info(png, info);
  *size = (residue_image_size){png_get_image_width(png, info), png_get_image_height(png, info)};
  if (!rgba) return true;

  png_set_expand(png);
  png_set_strip_16(png);
  png_set_gray_to_rgb(png);
  png_set_add_alpha(png, 0xFF, PNG_FILLER_AFTER);
  int passes = png_set_interlace_handling(png);
  png_read_update_info(png, info);
  size_t stride = (size_t)size->width * 4;
  if (png_get_rowbytes(png, info) != stride) return false;
  for (int pass = 0; pass < passes; pass++) {
    for (size_t row = 0; row < size->height; row++) png_read_row(png, rgba + row * stride, NULL);
  }
  return true;
}

bool residue_png_decode(const uint8_t *file, size_t count, residue_image_size *size, uint8_t *rgba) {
  cursor input = {file, count};
  png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, NULL, fail, ignore);
  png_infop info = png_create_info_struct(png);
  png_set_read_fn(png, &input, read_bytes);
  bool isWhole = info && decode(png, info, size, rgba);
  png_destroy_read_struct(&png, &info, NULL);
  return isWhole;
}

size_t residue_png_encode(const uint8_t *samples, residue_image_size size, bool isGrey, uint8_t *png,
                          size_t capacity) {
  png_image image = {.version = PNG_IMAGE_VERSION,
                     .width = size.width,
                     .height = size.height,
                     .format = isGrey ? PNG_FORMAT_GRAY : PNG_FORMAT_RGB,
                     .flags = isGrey ? PNG_IMAGE_FLAG_FAST : 0};
  png_alloc_size_t length = capacity;
  return png_image_write_to_memory(&image, png, &length, 0, samples, 0, NULL) ? length : 0;
}
