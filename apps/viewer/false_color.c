#include "false_color.h"

#include <math.h>
#include <string.h>

enum {
    DISTANCES = FLUENCE_LAYER_DEPTH | FLUENCE_LAYER_DISTANCE,
    NORMALS = FLUENCE_LAYER_GEOMETRIC_NORMAL | FLUENCE_LAYER_NORMAL,
    TRIPLES = NORMALS | FLUENCE_LAYER_POSITION | FLUENCE_LAYER_BASE_COLOR
};

static const float WHITE_ERROR = 0.25f;

static uint8_t level(float value) {
    return (uint8_t)lrintf(255 * (value > 0 ? value < 1 ? value : 1 : 0));
}

static float encode_srgb(float value) {
    return value <= 0.0031308f ? 12.92f * value : 1.055f * powf(value, 1 / 2.4f) - 0.055f;
}

/* Steps of the golden ratio keep neighbouring ids far apart in hue. */
static void paint_ids(const uint32_t *ids, size_t count, uint8_t *levels) {
    for (size_t i = 0; i < count; i++) {
        float hue = (float)(ids[i] * 0x9e3779b9u) * 0x1p-32f;
        for (int c = 0; c < 3; c++)
            levels[4 * i + c] = ids[i] ? level(0.2f + 1.4f * fabsf(fmodf(hue + (float)c / 3, 1) - 0.5f)) : 0;
    }
}

/* The nearest surface is white, and one at the mean distance is mid grey. */
static void paint_distances(const float *distances, size_t count, uint8_t *levels) {
    double sum = 0, hits = 0;
    float nearest = INFINITY;
    for (size_t i = 0; i < count; i++) {
        sum += distances[i];
        hits += distances[i] > 0;
        nearest = distances[i] > 0 && distances[i] < nearest ? distances[i] : nearest;
    }
    float scale = fmaxf((float)(sum / fmax(hits, 1)) - nearest, 1e-3f * nearest);
    for (size_t i = 0; i < count; i++)
        memset(levels + 4 * i, distances[i] > 0 ? level(scale / (scale + distances[i] - nearest)) : 0, 3);
}

/* Every layer is 0 where a ray meets nothing. */
static float channel(fluence_layer layer, const float *pixel, int c, const fluence_scene_info *scene) {
    if (layer & TRIPLES && pixel[0] == 0 && pixel[1] == 0 && pixel[2] == 0)
        return 0;
    if (layer & NORMALS)
        return 0.5f + 0.5f * pixel[c];
    if (layer == FLUENCE_LAYER_POSITION)
        return (float)((pixel[c] - scene->bounds_min[c]) / (scene->bounds_max[c] - scene->bounds_min[c]));
    if (layer == FLUENCE_LAYER_BASE_COLOR)
        return encode_srgb(pixel[c]);
    if (layer == FLUENCE_LAYER_UV)
        return c < 2 ? pixel[c] - floorf(pixel[c]) : 0;
    return layer == FLUENCE_LAYER_ERROR ? 3 * pixel[0] / WHITE_ERROR - (float)c : pixel[0];
}

void false_color(fluence_layer layer, const void *values, size_t count, const fluence_scene_info *scene,
                 uint8_t *levels) {
    memset(levels, UINT8_MAX, 4 * count);
    if (layer & FLUENCE_LAYERS_OF_IDS) {
        paint_ids(values, count, levels);
    } else if (layer & DISTANCES) {
        paint_distances(values, count, levels);
    } else {
        size_t stride = layer & TRIPLES ? 3 : layer == FLUENCE_LAYER_UV ? 2 : 1;
        for (size_t i = 0; i < count; i++)
            for (int c = 0; c < 3; c++)
                levels[4 * i + c] = level(channel(layer, (const float *)values + stride * i, c, scene));
    }
}
