#include "image_codecs.h"

#include <setjmp.h>
#include <stdio.h>

#include <jerror.h>
#include <jpeglib.h>

// The limit on scans in a progressive JPEG, each of which is a pass over the whole picture. Encoders write
// about ten.
enum { most_scans = 100 };

typedef struct {
  struct jpeg_decompress_struct jpeg;
  struct jpeg_error_mgr errors;
  struct jpeg_progress_mgr progress;
  jmp_buf escape;
  bool isDamaged;
  // The pixel limit for a grey preview, or 0 to decode at full size and in colour.
  size_t glance_pixels;
} decoder;

static void fail(j_common_ptr jpeg) { longjmp(((decoder *)jpeg)->escape, 1); }

// Records damage. libjpeg treats missing or corrupt data as only a warning, and fills the area with grey.
static void note_warning(j_common_ptr jpeg, int level) {
  // Fail at once on a truncated header. libjpeg would pad it two bytes at a time, up to 64 KB, and then fail
  // anyway.
  if (jpeg->err->msg_code == JWRN_JPEG_EOF && ((j_decompress_ptr)jpeg)->input_scan_number == 0) fail(jpeg);
  if (level < 0 && jpeg->err->msg_code != JWRN_JFIF_MAJOR) ((decoder *)jpeg)->isDamaged = true;
}

static void limit_scans(j_common_ptr jpeg) {
  if (((j_decompress_ptr)jpeg)->input_scan_number > most_scans) fail(jpeg);
}

static bool decode(decoder *state, const uint8_t *file, size_t count, residue_image_size *size,
                   uint8_t *pixels) {
  j_decompress_ptr jpeg = &state->jpeg;
  if (setjmp(state->escape)) return false;
  jpeg_create_decompress(jpeg);
  jpeg->progress = &state->progress;
  jpeg_mem_src(jpeg, file, count);
  jpeg_read_header(jpeg, TRUE);
  jpeg->out_color_space = state->glance_pixels ? JCS_GRAYSCALE : JCS_EXT_RGBA;
  size_t area = (size_t)jpeg->image_width * jpeg->image_height;
  for (; state->glance_pixels && area > state->glance_pixels && jpeg->scale_denom < 8; area /= 4) {
    jpeg->scale_denom *= 2;
  }
  jpeg_calc_output_dimensions(jpeg);
  *size = (residue_image_size){jpeg->output_width, jpeg->output_height};
  if (!pixels) return true;

  jpeg_start_decompress(jpeg);
  while (jpeg->output_scanline < size->height) {
    JSAMPROW row = pixels + (size_t)jpeg->output_scanline * size->width * jpeg->output_components;
    if (jpeg_read_scanlines(jpeg, &row, 1) != 1) return false;
  }
  return !state->isDamaged;
}

bool residue_jpeg_decode(const uint8_t *file, size_t count, size_t most_pixels, residue_image_size *size,
                         uint8_t *pixels) {
  decoder state = {.progress.progress_monitor = limit_scans, .glance_pixels = most_pixels};
  state.jpeg.err = jpeg_std_error(&state.errors);
  state.errors.error_exit = fail;
  state.errors.emit_message = note_warning;
  bool isWhole = decode(&state, file, count, size, pixels);
  jpeg_destroy_decompress(&state.jpeg);
  return isWhole;
}
