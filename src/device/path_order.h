/* The orders in which devices begin paths and shade them. None changes the picture. */
#pragma once

#include "kernel/path.h"

/* What sorting orders paths by: the material that they hit, with misses last. */
KERNEL uint32_t shading_order_key(const KernelScene *scene, Hit hit) {
    return hit.instance == NO_INDEX ? scene->material_count : scene->geometry.instances[hit.instance].material;
}

typedef struct ViewPixel {
    uint32_t view, x, y;
} ViewPixel;

/* View by view, bands of the picture are walked column by column, so that any run of ranks is a compact patch. */
KERNEL ViewPixel pixel_in_bands(const Frame *frame, uint32_t rank, uint32_t band_height) {
    uint32_t view = frame->cameras ? rank / film_pixel_count(&frame->film) : 0;
    rank -= view * film_pixel_count(&frame->film);
    uint32_t top = rank / (band_height * frame->width) * band_height;
    uint32_t height = uint_min(band_height, frame->height - top), within = rank - top * frame->width;
    ViewPixel pixel = {view, within / height, top + within % height};
    return pixel;
}

KERNEL ViewPixel pixel_of_rank(const Frame *frame, uint32_t rank) {
    return pixel_in_bands(frame, rank, 16);
}

KERNEL uint32_t pixel_index(const Frame *frame, ViewPixel pixel) {
    return pixel.y * frame->width + pixel.x;
}

KERNEL Path path_begin_in_view(const Frame *frame, ViewPixel pixel, uint32_t sample, bool real_lens) {
    Path path = path_begin(frame, frame_camera(frame, pixel.view), pixel.x, pixel.y, sample, real_lens);
    path.start.pixel += pixel.view * frame->view_stride;
    return path;
}
