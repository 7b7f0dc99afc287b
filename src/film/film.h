/* Finished pictures to files. */
#pragma once

#include "base/report.h"
#include "kernel/develop.h"

typedef struct PictureLayer {
    const char *name;
    const char *channels; /* A letter for each. */
    bool holds_ids;       /* As uint32_t. Otherwise floats. */
    const void *values;   /* A pixel's channels lie together. */
} PictureLayer;

/* Linear RGB, top row first. */
typedef struct Picture {
    uint32_t width, height;
    const float *pixels; /* Premultiplied. */
    const float *alpha;  /* NULL if it is opaque. */
    const float *error;  /* Each pixel's noise_error. NULL if it was not measured. */
    /* With a ground, two a pixel: its alpha with no shadow, and the most that a shadow could make it. Else NULL. */
    const float *alpha_range;
    const uint8_t *levels; /* If a device has developed them for the file that will be written. Else NULL. */
    uint32_t level_channels;
    const PictureLayer *layers;
    uint32_t layer_count;
    const char *id_names;    /* JSON, if a layer holds ids. */
    const uint8_t *backdrop; /* Three sRGB levels to put behind the alpha, or NULL. */
    const char *settings;    /* One line of ASCII that needs no escaping in XML, or NULL. */
} Picture;

/* Whether `path` names a format, and one that can hold a picture of that size. */
bool film_check(const char *path, uint32_t width, uint32_t height, Report *report);

/* The extension picks the format. `exposure` and `view_transform` apply to 8-bit formats alone. */
bool film_write(const Picture *picture, const char *path, fluence_view_transform view_transform, float exposure,
                uint32_t threads, Report *report);

/* How light becomes the levels of the 8-bit file `path`; or, if that is NULL, of a display, which takes RGBA. */
bool film_development(const uint8_t *backdrop, bool has_alpha, const char *path, fluence_view_transform view_transform,
                      float exposure, Development *development, Report *report);
void film_develop(const Picture *picture, const Development *development, uint32_t threads, uint8_t *levels);

/* Each layer as STEM.NAME.npy beside `image`, and the names of ids as STEM.ids.json. */
bool film_write_layers(const Picture *picture, const char *image, Report *report);

/* Whether the format that `path` names holds linear values, which need no exposure. */
bool film_is_linear(const char *path);
