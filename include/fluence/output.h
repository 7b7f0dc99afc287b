/* Frames to files. */
#ifndef FLUENCE_OUTPUT_H
#define FLUENCE_OUTPUT_H

#include <fluence/render.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum fluence_view_transform {
    FLUENCE_VIEW_DEFAULT, /* The scene's own, or else punchy AgX. */
    FLUENCE_VIEW_AGX_PUNCHY,
    FLUENCE_VIEW_AGX,
    FLUENCE_VIEW_ACES,
    FLUENCE_VIEW_ACES_HILL,
    FLUENCE_VIEW_NEUTRAL,
    FLUENCE_VIEW_SRGB,
    FLUENCE_VIEW_NONE
} fluence_view_transform;

/* X(name, value) for each but the default, in order. */
#define FLUENCE_VIEW_TRANSFORMS(X)                                                                                     \
    X("agx-punchy", FLUENCE_VIEW_AGX_PUNCHY)                                                                           \
    X("agx", FLUENCE_VIEW_AGX)                                                                                         \
    X("aces", FLUENCE_VIEW_ACES)                                                                                       \
    X("aces-hill", FLUENCE_VIEW_ACES_HILL)                                                                             \
    X("neutral", FLUENCE_VIEW_NEUTRAL)                                                                                 \
    X("srgb", FLUENCE_VIEW_SRGB)                                                                                       \
    X("none", FLUENCE_VIEW_NONE)

/* The view transform and the exposure apply to 8-bit files. Linear files hold the plain mean. */
typedef struct fluence_output_options {
    fluence_view_transform view_transform;
    float exposure; /* A linear factor. Default: the scene's own; metered for a glTF with punctual lights; else 1. */
    bool has_background;
    uint8_t background[3]; /* sRGB levels to put behind a transparent frame. */
} fluence_output_options;

/* Whether `path` ends in the extension of a format that can be written. */
bool fluence_is_image_path(const char *path);
/* Fails now, before a long render, where a later write to `path` is sure to. */
bool fluence_check_writable(const char *path, fluence_report *report);
/* Likewise where the format that `path` names cannot hold such a frame of that scene. */
bool fluence_check_image(const fluence_scene *scene, const fluence_frame_options *options, const char *path,
                         fluence_report *report);
/* Writes the last frame in the format that the extension names. Files appear whole or not at all, and missing
 * folders are created. */
bool fluence_write_image(fluence_renderer *renderer, const char *path, const fluence_output_options *options,
                         fluence_report *report);
/* Whether `image`, one of a frame's `images`, needs fluence_write_layers. An EXR holds the layers itself, and then only
 * a .npy has them beside it as well. */
bool fluence_layers_go_beside(const char *image, const char *const *images, size_t count);
/* Writes STEM.LAYER.npy and STEM.ids.json. */
bool fluence_write_layers(const fluence_renderer *renderer, const char *image_path, fluence_report *report);
/* Writes any bytes in the same way. */
bool fluence_write_file(const char *path, const void *bytes, size_t size, fluence_report *report);

#ifdef __cplusplus
}
#endif

#endif
